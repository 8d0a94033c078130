// Package search turns text into the terms that it is found by, and orders rows
// by how well they answer a query. It does no I/O.
//
// Text is cut into compounds, such as "reading", "parseHTTPDate" or
// "store/index.go". A compound gives the stem of each word in it, the stems of
// each word's parts, and each two joined words run together, so that a path is
// found by any stretch of it. Case and accents are folded. Scripts that are
// written without spaces give each character and each two neighbours.
//
// A term has only lower-case ASCII letters, digits and bytes above 127, so
// SQLite's "simple" tokenizer keeps it whole and never reads it as an operator.
//
// A row scores the rarity of each clause of the query that it holds, as in
// BM25. It also gets a share for a clause that only a nearby row holds, since
// a reply seldom repeats the words of the question, nor a result its command.
// That much needs only the index. The best rows are then read, and [Ranker.Fit]
// favours those that have the query's very words.
package search
