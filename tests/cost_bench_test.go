package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// BenchmarkInputCharacters counts what a model is sent for a first update, and
// what it would be sent the paper's way: all seven queries over all the text,
// uncut. The chunk size, the prompts and the budgets are the same, and the server
// keeps every memory full. Only mem's count includes a synthesis.
func BenchmarkInputCharacters(b *testing.B) {
	corpus := testenv.Corpus(b, "entire-cli")
	for b.Loop() {
		ours, paper := newCountingServer(b, true), newCountingServer(b, false)
		u := newUser(b)
		u.configure("[model]\nbase_url = %q\nsieve = false\nmax_run_tokens = 0\nmax_day_tokens = 0", ours.url)
		u.ok("update", corpus)
		covered := requireCoverage(b, u, ours.sent.String())
		readThePapersWay(b, paper.url, uncutRows(b, corpus))

		ratio := float64(paper.chars) / float64(ours.chars)
		b.ReportMetric(float64(ours.chars), "chars")
		b.ReportMetric(float64(ours.calls), "calls")
		b.ReportMetric(float64(paper.chars), "paper-chars")
		b.ReportMetric(float64(paper.calls), "paper-calls")
		b.ReportMetric(float64(ours.held)/float64(ours.calls), "memory-chars/call")
		b.ReportMetric(float64(paper.held)/float64(paper.calls), "paper-memory-chars/call")
		b.ReportMetric(float64(covered), "messages-covered")
		b.ReportMetric(ratio, "times-fewer")
		require.GreaterOrEqual(b, ratio, 30.0)
	}
}

// countingServer counts the characters of the messages that it is sent.
type countingServer struct {
	url string

	mu sync.Mutex
	// held adds up the sizes of the memories in the requests.
	calls, chars, held int
	sent               strings.Builder
}

func newCountingServer(t testing.TB, keep bool) *countingServer {
	s := &countingServer{}
	s.url = serveChat(t, func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Messages []struct{ Content string } }
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		var prompt string
		for _, message := range body.Messages {
			prompt = message.Content
			s.chars += utf8.RuneCountInString(prompt)
		}
		if keep {
			s.sent.WriteString(prompt)
		}
		answer, held := fillMemory(prompt)
		s.calls, s.held = s.calls+1, s.held+held
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"content": answer}}}})
	})
	return s
}

var quotableItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\[(\d+)\] (?:user: |assistant: )?([A-Za-z].{30,180})\s`)
})

// fillMemory answers a prompt by quoting its items, until the memory is nearly full.
func fillMemory(prompt string) (answer string, held int) {
	var budget int
	_, _ = fmt.Sscanf(prompt[strings.LastIndex(prompt, "\n")+1:], "The memory holds %d of at most %d", &held, &budget)
	if held > budget-200 {
		return replyUnchanged, held
	}
	var edits strings.Builder
	for _, item := range quotableItem().FindAllStringSubmatch(prompt, -1) {
		fmt.Fprintf(&edits, "add [%s]: %s\n", item[1], item[2])
	}
	return replyUpdate(edits.String()), held
}

// requireCoverage checks that every message of the user's and every closing
// message of the assistant's was sent whole, and returns how many there are.
func requireCoverage(t testing.TB, u *user, sent string) (covered int) {
	st, err := store.Open(t.Context(), u.store, "app", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	infos, err := st.RowsBetween(0, 1<<30)
	require.NoError(t, err)
	rows, err := st.ReadRows(infos)
	require.NoError(t, err)

	// In a prompt, markup is made of look-alikes.
	plain := strings.NewReplacer("‹", "<", "›", ">", "⟦", "[", "⟧", "]").Replace
	sent = plain(sent)
	for _, row := range rows {
		if row.Is(memory.KindUser) || row.Is(memory.KindClosing) {
			require.True(t, strings.Contains(sent, plain(row.Text)), "%s:%d was not sent: %s", row.Source, row.Line, text.Shorten(row.Text, 80))
			covered++
		}
	}
	return covered
}

func readThePapersWay(t testing.TB, url string, rows []memory.Row) {
	var chunks []loop.Input
	size := levels.DefaultChunkChars
	for _, row := range rows {
		chars := utf8.RuneCountInString(row.Text)
		if size += chars; size > levels.DefaultChunkChars {
			chunks, size = append(chunks, loop.Input{}), chars
		}
		last := &chunks[len(chunks)-1]
		last.Rows = append(last.Rows, row)
	}
	server, err := chat.NewServer(chat.ServerConfig{BaseURL: url})
	require.NoError(t, err)
	for _, query := range levels.DefaultQueries() {
		spec := loop.Spec{Level: memory.L1, Question: query.Question, Budget: levels.DefaultQueryChars}
		_, err := loop.RunLoop(t.Context(), spec, loop.Inputs(chunks...), chat.NewClient(server, chat.Options{}), nil)
		require.NoError(t, err)
	}
}

// uncutRows returns the messages, tool inputs and tool outputs of Claude Code
// transcripts. To be fair to the paper it leaves out thinking, images and the
// records that another file repeats.
func uncutRows(t testing.TB, dir string) []memory.Row {
	paths, err := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	require.NoError(t, err)
	var rows []memory.Row
	seen := map[string]bool{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		for line := range bytes.Lines(data) {
			var record struct {
				UUID    string
				Type    memory.Role
				Message struct{ Content json.RawMessage }
			}
			if json.Unmarshal(line, &record) != nil || record.Message.Content == nil || seen[record.UUID] {
				continue
			}
			seen[record.UUID] = true
			rows = appendContent(rows, record.Type, record.Message.Content)
		}
	}
	return rows
}

func appendContent(rows []memory.Row, role memory.Role, content json.RawMessage) []memory.Row {
	var blocks []struct {
		Type, Text     string
		Input, Content json.RawMessage
	}
	add := func(role memory.Role, text string) {
		if text != "" {
			rows = append(rows, memory.Row{SHA: memory.Digest(strconv.Itoa(len(rows))), Role: role, Text: text})
		}
	}
	if json.Unmarshal(content, &blocks) != nil {
		var whole string
		_ = json.Unmarshal(content, &whole) // Anything else has no text.
		add(role, whole)
	}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			add(role, block.Text)
		case "tool_use":
			add(memory.RoleCall, string(block.Input))
		case "tool_result":
			rows = appendContent(rows, memory.RoleResult, block.Content)
		}
	}
	return rows
}
