package host

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

func encoded(t *testing.T, e encoding.Encoding, s string) string {
	s, err := e.NewEncoder().String(s)
	require.NoError(t, err)
	return s
}

func packed(t *testing.T, s string) string {
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	require.NoError(t, err)
	return string(packer.EncodeAll([]byte(s), nil))
}

// pretty writes each JSON value again: indented, with sorted keys and other escapes.
func pretty(t *testing.T, s string) string {
	var out bytes.Buffer
	decoder, encoder := json.NewDecoder(strings.NewReader(s)), json.NewEncoder(&out)
	decoder.UseNumber()
	encoder.SetIndent("", "  ")
	for decoder.More() {
		var v any
		require.NoError(t, decoder.Decode(&v))
		require.NoError(t, encoder.Encode(v))
	}
	return out.String()
}

func TestHowAFileIsSavedDoesNotMatter(t *testing.T) {
	for name := range samples {
		clean := sample(t, name)
		variants := map[string]string{
			"BOM":              "\ufeff" + clean,
			"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
			"UTF-16LE":         encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
			"UTF-16BE, no BOM": encoded(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
			"blank lines":      "\n \n" + clean + "\n\n",
			"no last newline":  strings.TrimSuffix(clean, "\n"),
			"zstd":             packed(t, clean),
		}
		if strings.Contains(name, ".json") {
			variants["pretty"], variants["double-spaced"] = pretty(t, clean), strings.ReplaceAll(clean, "\n", "\n\n")
		} else {
			variants["a stray zero byte"] = strings.Replace(clean, "It ", "It \x00", 1)
			variants["Windows-1252"] = encoded(t, charmap.Windows1252, clean)
		}
		if strings.HasSuffix(name, ".jsonl") {
			variants["one array"] = "[\n" + strings.ReplaceAll(strings.TrimSpace(clean), "\n", ",\n") + "\n]"
		}
		want := shas(read(t, clean).Rows)
		for variant, content := range variants {
			file := read(t, content)
			assert.Equal(t, want, shas(file.Rows), "%s, %s", name, variant)
			assert.Empty(t, file.Skips, "%s, %s", name, variant)
		}
	}
}

func TestPrettyRecordsAcrossManyWindows(t *testing.T) {
	var lines []string
	for i := range 300 {
		lines = append(lines, says("user", fmt.Sprint(i, strings.Repeat(" word", 600))))
	}
	clean := strings.Join(lines, "\n")
	rows := read(t, pretty(t, clean)).Rows
	assert.Equal(t, shas(read(t, clean).Rows), shas(rows))
	assert.Equal(t, 299*4+1, rows[299].Line)
}

func TestBrokenAndUnknownRecordsAreCountedAndTheRestIsRead(t *testing.T) {
	file := read(t,
		`e":"the end of a line"}`,
		claudeSays("user", "1", "", "One."),
		`{"type":"hologram"}`, `{"type":"hologram"}`, `{"type":"\u001b[2Jx"}`,
		`{"type":"user","message":{"content":"cut in a str`,
		`{"type":"user","message":`,
		claudeSays("user", "2", "1", "Two.")+claudeSays("user", "3", "2", "Three."),
		`{"type":"user"}`, `[1]`, `12 monkeys`,
		strings.Repeat("[", 5000),
		`{"type":"user","message":[`,
		claudeSays("user", "4", "3", "Four."), "")
	assert.Equal(t, []string{"2 user: One.", "8 user: Two.", "8 user: Three.", "14 user: Four."}, brief(file.Rows))
	assert.Equal(t, []transcript.Skip{
		{Line: 1, Reason: "broken JSON", Count: 3},
		{Line: 3, Reason: `unknown record type "hologram"`, Count: 2},
		{Line: 5, Reason: `unknown record type "x"`, Count: 1},
		{Line: 6, Reason: "JSON that breaks off", Count: 2},
		{Line: 9, Reason: "a message with no content", Count: 1},
		{Line: 10, Reason: "no record type", Count: 1},
		{Line: 12, Reason: jsonscan.ErrTooDeep.Error(), Count: 1},
	}, file.Skips)
}

func TestABrokenPrettyRecordIsOneFault(t *testing.T) {
	record := pretty(t, claudeSays("user", "2", "1", "Lost."))
	file := read(t, claudeSays("user", "1", "", "One."), strings.Replace(record, `"user"`, "user", 1), claudeSays("user", "3", "1", "Three."), record[:40])
	assert.Len(t, file.Rows, 2)
	assert.Equal(t, []transcript.Skip{{Line: 5, Reason: "broken JSON", Count: 1}}, file.Skips)
}

func TestSkipsAreBounded(t *testing.T) {
	lines := []string{claudeSays("user", "1", "", "One.")}
	for i := range 100 {
		lines = append(lines, fmt.Sprintf(`{"type":"kind%d"}`, i))
	}
	skips := read(t, lines...).Skips
	require.Len(t, skips, 20+1)
	assert.Equal(t, 100-20, skips[20].Count)
}

func TestLongLinesAreOrdinary(t *testing.T) {
	file := read(t, says("user", strings.Repeat("word ", 14_000)),
		exchange("Bash", `{"command":"cat log"}`, strings.Repeat("twenty bytes a line\n", 1<<20), false), says("user", "After."))
	require.Len(t, file.Rows, 4)
	assert.Len(t, file.Rows[0].Text, 70_000-1)
	assert.Less(t, len(file.Rows[2].Text), 1000)
	assert.Equal(t, "4 user: After.", brief(file.Rows)[3])
}

func TestUnknownFormats(t *testing.T) {
	for _, c := range []struct{ name, content, cause string }{
		{"package", `{"name":"oven","scripts":{"test":"make"}}`, "JSON that is no transcript"},
		{"numbers.txt", "[1, 2]", "JSON that is no transcript"},
		{"staff", `[{"role":"admin","content":"x"}]`, "JSON that is no transcript"},
		{"events", `{"id":"1","timestamp":"now","level":"info"}`, "JSON that is no transcript"},
		{"export", `[{"mapping":{},"current_node":"a"}]`, "ChatGPT"},
		{"comma", "[\n " + says("user", "Hi.") + ",\n]", "line 3: broken JSON"},
		{"prose.jsonl", "Just some words.\n", "line 1: broken JSON"},
		{"cut.json", sample(t, "gemini.json")[:200], "ends in the middle"},
		{"image.md", "\x89PNG\r\n\x1a\n\x00\x00", "a binary file"},
	} {
		_, err := Formats().Read(t.Context(), write(t, t.TempDir(), c.name, c.content))
		assert.ErrorIs(t, err, transcript.ErrUnknownFormat, c.name)
		assert.ErrorContains(t, err, c.cause, c.name)
	}
}

func TestTextThatOnlyLooksLikeJSON(t *testing.T) {
	for _, content := range []string{
		"[![badge](a.svg)](b)\n", "[2026-03-02] It rang.\n", "{{ title }}\n", "```\n" + says("user", "a") + "\n" + says("user", "b") + "\n```\n",
	} {
		assert.Equal(t, transcript.FormatDocument, read(t, content).Format, content)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	dir := t.TempDir()
	_, err := Formats().Read(t.Context(), dir+"/absent")
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = Formats().Read(t.Context(), dir)
	assert.ErrorContains(t, err, "not a regular file")
	_, err = Formats().Read(t.Context(), write(t, dir, "a.zst", packed(t, sample(t, "codex.jsonl"))[:300]))
	assert.ErrorContains(t, err, "damaged zstd data")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Formats().Read(ctx, "testdata/claude.jsonl")
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, read(t, " \n").Rows)
}

func TestOptionalFieldsMayBeLeftOut(t *testing.T) {
	for _, content := range []string{
		`{"sessionId":"s","messages":[{"id":"1","type":"user","content":"Add a timer."}]}`,
		`{"sessionId":"s","projectHash":"h"}` + "\n" + `{"type":"user","content":"Add a timer."}`,
		`{"id":"1","type":"user","role":"user","content":"Add a timer."}`,
		`{"type":"user","message":{"content":"Add a timer."}}`,
	} {
		file := read(t, content)
		require.Len(t, file.Rows, 1, content)
		assert.Equal(t, "Add a timer.", file.Rows[0].Text)
		assert.Empty(t, file.Skips, content)
	}
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	assert.Equal(t, shas(read(t, "Add a timer. Test it.").Rows), shas(read(t, "Add a\u00a0timer.\u00a0Test it.").Rows))
}

func TestAMessageWithNoTimeFollowsTheOneBefore(t *testing.T) {
	const first, reply = `{"role":"user","content":"Add a timer."}`, `{"role":"assistant","content":"Done."}`
	for _, content := range []string{
		strings.Replace(first, "{", `{"timestamp":"2026-03-02",`, 1) + reply,
		`{"timestamp":"2026-03-02","messages":[` + first + "," + reply + "]}",
	} {
		rows := read(t, content).Rows
		require.Len(t, rows, 2)
		assert.Equal(t, 2026, rows[0].Time.Year())
		assert.Equal(t, rows[0].Time, rows[1].Time)
	}
}

func TestLimits(t *testing.T) {
	// zstd frames can be joined, which makes much of little.
	megabyte := packed(t, strings.Repeat("x", 1<<20))
	file := read(t, packed(t, says("user", "One.")+"\n"+`{"a":"`)+strings.Repeat(megabyte, 129)+packed(t, "\"}\n"+says("user", "Two.")))
	assert.Equal(t, []string{"1 user: One.", "3 user: Two."}, brief(file.Rows))
	assert.Equal(t, []transcript.Skip{{Line: 2, Reason: "more than 128 MB in one line, JSON value or document", Count: 1}}, file.Skips)

	_, err := Formats().Read(t.Context(), write(t, t.TempDir(), "a.zst", strings.Repeat(megabyte, 1025)))
	assert.ErrorContains(t, err, "more than 1 GB")

	_, err = Formats().Read(t.Context(), write(t, t.TempDir(), "a.json", strings.Repeat("[", 5000)))
	assert.ErrorIs(t, err, jsonscan.ErrTooDeep)
}
