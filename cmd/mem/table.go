package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/mem-engine/mem/internal/text"
)

// printTable writes a heading and a line for each item, in columns. Tabs divide the cells.
func printTable[T any](w io.Writer, heading string, items []T, line func(T) string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	for _, item := range items {
		fmt.Fprintln(table, line(item))
	}
	_ = table.Flush() // it writes to memory
}

func folderCell(folder string, gone bool) string {
	if gone && folder != "" {
		return text.Line(folder) + " (gone)"
	}
	return text.Line(folder)
}

func timeCell(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04")
}
