package transcript

import "context"

func readDatabase(context.Context, string, *builder, func(dir string) bool) error {
	return unknown("a SQLite database")
}
