// Package lists has the functions on slices that several packages share, and that [slices] lacks.
package lists

import (
	"cmp"
	"slices"
)

// Map returns what f makes of each value. The result is never nil.
func Map[T, U any](values []T, f func(T) U) []U {
	mapped := make([]U, len(values))
	for i, value := range values {
		mapped[i] = f(value)
	}
	return mapped
}

// Try is [Map] for an f that can fail. It ends at the first error.
func Try[T, U any](values []T, f func(T) (U, error)) (mapped []U, err error) {
	mapped = make([]U, len(values))
	for i, value := range values {
		if mapped[i], err = f(value); err != nil {
			return nil, err
		}
	}
	return mapped, nil
}

// FlatMap joins the lists that f makes of the values.
func FlatMap[T, U any](values []T, f func(T) []U) []U { return slices.Concat(Map(values, f)...) }

// Filter returns a copy of the values that keep accepts.
func Filter[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}

// Choose is [Map] and [Filter] in one: it returns what f makes of the values that it accepts, or nil.
func Choose[T, U any](values []T, f func(T) (U, bool)) (chosen []U) {
	for _, value := range values {
		if made, ok := f(value); ok {
			chosen = append(chosen, made)
		}
	}
	return chosen
}

// Sorted returns the distinct values in order. It reuses the list.
func Sorted[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

// Distinct returns a copy of the values with only the first that has each key.
func Distinct[T any, K comparable](values []T, key func(T) K) []T {
	seen := make(map[K]bool, len(values))
	return Filter(values, func(value T) bool {
		k := key(value)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

// By returns the last of the values that has each key.
func By[T any, K comparable](values []T, key func(T) K) map[K]T {
	byKey := make(map[K]T, len(values))
	for _, value := range values {
		byKey[key(value)] = value
	}
	return byKey
}

// Set returns a map that is true for each of the values.
func Set[T comparable](values []T) map[T]bool {
	set := make(map[T]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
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
	return Filter(values, func(value T) bool { return !slices.Contains(others, value) })
}
