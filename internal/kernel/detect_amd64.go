//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Vectorised reports whether the kernels run here. Every processor with BMI2 has LZCNT and POPCNT too.
var Vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
