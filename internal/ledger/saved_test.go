package ledger

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// history has rules that are repeated and overruled, findings, reports of work and removals.
func history() (rows []memory.Row) {
	when := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for n := range 12 {
		add := func(row memory.Row) {
			when = when.Add(time.Minute)
			row.SHA, row.Session, row.Time, row.Dir = memory.SHA(fmt.Sprint("row", len(rows))), fmt.Sprint("s", n/2), when, "/src/app"
			rows = append(rows, row)
		}
		add(memory.Row{Role: memory.RoleUser, Text: fmt.Sprintf("Always use port %d for the server. Never log the rows of report%c. "+
			"Prefix branch names with `team%d/`. In this package, always use tabs instead of spaces.", 4000+n, 'A'+n, n)})
		add(memory.Row{Role: memory.RoleCall, Action: memory.ActionEdit, Paths: []string{"packages/api/report.go"}, Text: "renderRows"})
		add(memory.Row{Role: memory.RoleAssistant, Closing: true, Text: fmt.Sprintf("Removed the old `parseReport%d` function. "+
			"We chose streaming instead of buffering in `renderRows`, because reports can be large. "+
			"The root cause is that SQLite locks the file when two writers overlap. The export of report %d is not implemented yet.", n, n)})
	}
	return rows
}

func reloaded(t *testing.T, l *Ledger) *Ledger {
	t.Helper()
	data, err := l.AppendBinary(nil)
	require.NoError(t, err)
	var loaded Ledger
	require.NoError(t, loaded.UnmarshalBinary(data))
	return &loaded
}

func shown(l *Ledger) (lines []string) {
	l.Choose(l.Rank(Trained(), nil), func(r Ranked) float32 { return r.Lasts }, func(c Chosen, merit float32) bool {
		lines = append(lines, fmt.Sprint(c.Text, c.Row, c.Time, c.Scope, c.Signs, c.Replaces, len(c.Repeats), c.Worth, merit))
		return true
	})
	return lines
}

func TestASavedLedgerRanksAsOneThatWasNeverSaved(t *testing.T) {
	for class := range prose.Classes {
		kept, saved := &Ledger{Class: class, Limit: 8}, &Ledger{Class: class, Limit: 8}
		for _, row := range history() {
			kept.Read(&row, prose.Read(&row))
			saved.Read(&row, prose.Read(&row))
			saved = reloaded(t, saved)
			require.Equal(t, shown(kept), shown(saved), "class %d, after %s", class, row.SHA)
		}
		assert.NotEmpty(t, shown(saved), "class %d", class)
	}
}

// fill gives every field of a value, however deep, something other than its zero.
func fill(v reflect.Value, n *int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // which can be set though it is unexported
	*n++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(*n), 5).UTC()))
	case v.Type() == reflect.TypeFor[Signs]():
		copy(v.Bytes(), slices.Repeat([]byte{7}, ownSigns))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, n)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), n)
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, n)
		fill(value, n)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(fmt.Sprint(*n))
	default:
		v.Set(reflect.ValueOf(*n).Convert(v.Type()))
	}
}

func TestEveryFieldIsSaved(t *testing.T) {
	var l Ledger
	fill(reflect.ValueOf(&l).Elem(), new(0))
	l.Statements[0].parsed = nil // it is worked out again
	assert.Equal(t, &l, reloaded(t, &l))
}

func TestALedgerThatIsCutShortIsRefused(t *testing.T) {
	var l Ledger
	fill(reflect.ValueOf(&l).Elem(), new(0))
	data, err := l.AppendBinary(nil)
	require.NoError(t, err)
	for end := range data {
		assert.Error(t, new(Ledger).UnmarshalBinary(data[:end]), end)
	}
}
