package jsonscan

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLookups(t *testing.T) {
	var p Parser
	v, err := p.Parse([]byte(` {"a":{"b":[1,"two",true,null]}, "\u006eame":"x\ty", "nil":null, "f":1.5, "e":[]} `))
	require.NoError(t, err)

	items := slices.Collect(v.Get("a").Get("b").Items())
	require.Len(t, items, 4)
	assert.Equal(t, 1, v.Get("a").Get("b").Head().Int())
	assert.True(t, items[1].Is("two"))
	assert.False(t, items[1].Is("tw"))
	assert.True(t, items[2].Bool())
	assert.Equal(t, Null, items[3].Kind())
	assert.Equal(t, "x\ty", v.First("absent", "nil", "name").Str())
	assert.Equal(t, 1.5, v.Get("f").Float())
	assert.Equal(t, `[1,"two",true,null]`, string(v.Get("a").Get("b").Raw()))
	assert.Equal(t, 6, v.Get("a").Offset())

	missing := v.Get("e").Head().Get("x")
	assert.Equal(t, Missing, missing.Kind())
	assert.False(t, missing.Is("") || missing.Bool() || missing.Exists())
	assert.Empty(t, missing.Str())
	assert.Empty(t, slices.Collect(missing.Items()))
}

func TestFailures(t *testing.T) {
	for input, want := range map[string]error{
		``: ErrTruncated, `{"a":"b`: ErrTruncated, `{"a":tr`: ErrTruncated, `["\"]`: ErrTruncated, `[1,`: ErrTruncated,
		`{"a":1,}`: ErrSyntax, `[01]`: ErrSyntax, `{"a" 1}`: ErrSyntax, `{} {}`: ErrSyntax, `[1}`: ErrSyntax,
		strings.Repeat("[", maxDepth+1):              ErrTooDeep,
		"[" + strings.Repeat("0,", maxValues) + "0]": ErrTooLarge,
	} {
		_, err := new(Parser).Parse([]byte(input))
		assert.Equal(t, want, err, "%.20s", input)
	}
}

func TestParseFirstStopsAfterOneValue(t *testing.T) {
	v, end, err := new(Parser).ParseFirst([]byte(`{"a":1}{"a":2}`))
	require.NoError(t, err)
	assert.Equal(t, 7, end)
	assert.Equal(t, 1, v.Get("a").Int())
}

func TestLooseStringsAreAccepted(t *testing.T) {
	v, err := new(Parser).Parse([]byte("\"a\tb \\q \\u12\""))
	require.NoError(t, err)
	assert.Equal(t, "a\tb \\q \\u12", v.Str())
}

func TestScanningDoesNotAllocate(t *testing.T) {
	var p Parser
	line := []byte(`{"type":"user","list":[{"text":"a\nb"},2],"n":7}`)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		if v, _ := p.Parse(line); !v.Get("type").Is("user") || v.Get("n").Int() != 7 {
			t.Fail()
		}
	}))
}

// FuzzParse compares the parser with encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e+3,true,false,null],"a long name with a \" in it":{"":"\\"}}`,
		`"\ud83d\ude00 \ud83d \u00e9 \/ \b\f\n\r\t é"`, `[ ]`, `-`, `1.`, `{"a":"\x"}`, `{"k":1,"k":2}`, `{"\`,
	} {
		f.Add([]byte(seed), 3)
	}
	f.Fuzz(func(t *testing.T, data []byte, n int) {
		v, err := new(Parser).Parse(data)
		switch {
		case err == ErrTooDeep: //nolint:errorlint // never wrapped
		case !json.Valid(data):
			require.Equal(t, json.Valid(withEmptyStrings(data)), err == nil, "only the insides of strings may be loose")
		case err != nil:
			t.Fatalf("valid JSON refused: %v", err)
		case utf8.Valid(data):
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.UseNumber()
			var want any
			require.NoError(t, decoder.Decode(&want))
			require.Equal(t, want, decode(t, v, n&math.MaxInt))
			if cut := len(data) / 2; v.Kind() >= String && cut < len(bytes.TrimSpace(data)) {
				_, err := new(Parser).Parse(data[:cut])
				require.ErrorIs(t, err, ErrTruncated)
			}
		}
	})
}

func withEmptyStrings(data []byte) []byte {
	var out []byte
	inside := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inside = !inside
			out = append(out, c)
		case !inside:
			out = append(out, c)
		case c == '\\':
			i++
		}
	}
	return out
}

// decode builds what encoding/json would, checking each accessor on the way.
func decode(t *testing.T, v Value, n int) any {
	switch v.Kind() {
	case Bool:
		return v.Bool()
	case Number:
		if want, err := strconv.Atoi(string(v.Raw())); err == nil {
			require.Equal(t, want, v.Int())
		}
		return json.Number(v.Raw())
	case String:
		s := v.Str()
		require.True(t, v.Is(s))
		require.False(t, v.Is(s+"x"))
		require.Equal(t, s[:min(n, len(s))], v.Prefix(n))
		return s
	case Array:
		list := []any{}
		for item := range v.Items() {
			list = append(list, decode(t, item, n))
		}
		return list
	case Object:
		object := map[string]any{}
		for name, member := range v.Members() {
			if _, repeated := object[name.Str()]; !repeated {
				require.Equal(t, member, v.Get(name.Str()))
			}
			object[name.Str()] = decode(t, member, n)
		}
		return object
	}
	return nil
}
