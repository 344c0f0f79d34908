// Package must ends a tool at its first error.
package must

import "log"

// Do exits if err is not nil.
func Do(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Get returns a value, or exits if err is not nil.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}
