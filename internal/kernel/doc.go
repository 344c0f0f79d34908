// Package kernel holds the innermost loops, in AVX2 where the processor has it. Each has a portable
// form, here or in its caller, which takes over where the kernel stops. The tag purego selects those alone.
package kernel
