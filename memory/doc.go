// Package memory holds the values that the rest of mem passes around: rows,
// entries, memories and the turns that make them. It does no I/O.
//
// A row (level 0) is one thing said or done. A level 1 memory answers one
// question from rows, and a level 2 memory is synthesized from level 1
// memories. Rows and memories are both nodes, named by a [SHA] of their content.
package memory
