// Package lists has the functions on slices that several packages share, and that [slices] lacks.
package lists

import "slices"

// Map returns what f makes of each value. The result is never nil.
func Map[T, U any](values []T, f func(T) U) []U {
	mapped := make([]U, len(values))
	for i, value := range values {
		mapped[i] = f(value)
	}
	return mapped
}

// AppendNew appends each value that a short list does not have yet.
func AppendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// Without returns a copy of the values that are not among the others.
func Without[T comparable](values, others []T) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return slices.Contains(others, value) })
}
