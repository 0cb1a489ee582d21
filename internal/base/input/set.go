package input

// Set overwrites a field with an argument, unless that was left out.
func Set[T any](field *T, argument *T) {
	if argument != nil {
		*field = *argument
	}
}
