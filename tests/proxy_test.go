package tests

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

const centsRule = "Always store money as integer cents, never as floats."

func TestProxyPassesOnWhatNeedsNoCompaction(t *testing.T) {
	t.Parallel()
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprintf(w, "%s %s %s", r.URL, r.Header.Get("Authorization"), body)
	}))
	defer echo.Close()
	u := newUser(t)
	proxy := u.startProxy(echo.URL+"/api/v1", "--window", "4000")
	root := strings.TrimSuffix(proxy.url, "/v1")
	picture := `{ "x":[1.0], "messages" : [ {"role":"user","y":"\u00e9","content":[{"type":"image_url","image_url":{"url":"data:,` +
		strings.Repeat("A1", 50_000) + `"}}]} ] }`
	for _, c := range []struct{ path, upstream, body string }{
		{"/v1/chat/completions?a=%2F", "/api/v1/chat/completions?a=%2F", picture},
		{"/v1/chat/completions", "/api/v1/chat/completions", `{"messages": [`},
		{"/v1/models/a%2Fb", "/api/v1/models/a%2Fb", ""},
		{"/tokenize", "/api/tokenize", "text"},
	} {
		status, answer := post(t, root+c.path, c.body)
		assert.Equal(t, http.StatusTeapot, status)
		assert.Equal(t, c.upstream+" Bearer "+agentsKey+" "+c.body, answer)
	}
	assert.NotContains(t, proxy.stop(), "mem:")

	// It is due, but no compaction can read it.
	proxy = u.startProxy(echo.URL, "--window", "1024")
	strange := fmt.Sprintf(`{"messages":[{"role":"narrator","content":%q}]}`, liveFiller(2000))
	_, answer := post(t, proxy.url+"/chat/completions", strange)
	assert.True(t, strings.HasSuffix(answer, strange))
	assert.Contains(t, proxy.stop(), `without a new compaction: message 0: unknown role "narrator"`)
}

func TestProxyStreamsAndPassesOnCancellation(t *testing.T) {
	t.Parallel()
	cancelled := make(chan struct{})
	upstream := serveChat(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, "data: first\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(cancelled)
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, newUser(t).startProxy(upstream).url+"/chat/completions",
		strings.NewReader(`{"stream":true,"messages":[{"role":"user","content":"Hello."}]}`))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	line, err := bufio.NewReader(response.Body).ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "data: first\n", line, "an event arrives before the reply has ended")
	cancel()
	testenv.Await(t, cancelled, "the upstream's request to be cancelled")
}

func TestProxyRefuses(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 4000)
	chat := u.startProxy(server.url).url + "/chat/completions"
	const hello = `{"messages":[{"role":"user","content":"Hello."}]}`
	for name, value := range map[string]string{"Origin": "null", "Sec-Fetch-Site": "same-origin", "Host": "rebound.example:8787"} {
		status, answer := post(t, chat, hello, name, value)
		assert.Equal(t, http.StatusForbidden, status, name)
		assert.Contains(t, answer, `"message":"mem proxy: `)
	}
	status, answer := post(t, chat, strings.Repeat(" ", 64<<20+1), "Expect", "100-continue")
	assert.Equal(t, http.StatusRequestEntityTooLarge, status)
	assert.Contains(t, answer, "at most 64 MiB")
	accepted, _ := server.seen()
	assert.Empty(t, accepted)

	assert.Contains(t, u.fails(2, "proxy"), "--upstream must be an http or https address")
	assert.Contains(t, u.fails(2, "proxy", "--upstream", server.url, "--listen", "8787"), "HOST:PORT")
	assert.Contains(t, u.fails(2, "proxy", "--upstream", server.url, "--window", "8"), "at least 1024")
}

func TestProxyCompactsAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 4000)
	proxy := u.startProxy(server.url)
	agent := &chatter{t: t, url: proxy.url}
	agent.works(4)
	assert.Equal(t, agent.says(centsRule), server.last().raw, "nothing is changed until it is due")
	agent.works(60)
	whole := agent.says("Carry on.")
	accepted, overflows := server.seen()
	assert.Zero(t, overflows)
	assert.Contains(t, server.last().raw, centsRule)
	assert.Equal(t, strings.Count(proxy.stop(), "compacted a conversation"), breaks(accepted), "only a compaction changes the prefix")
	assert.LessOrEqual(t, breaks(accepted), 8)

	proxy = u.startProxy(server.url)
	agent.url = proxy.url
	post(t, proxy.url+"/chat/completions", whole)
	assert.Equal(t, accepted[len(accepted)-1].raw, server.last().raw, "the prefix outlives the process")
	agent.says("Rename the ledger.")
	proxy.stop()

	assert.Contains(t, u.ok("update"), centsRule)
	assert.Contains(t, u.ok("resume"), "I have seen to Rename the ledger.", "the last reply is stored, though no request has it")
	u.ok("verify")
	for path, content := range snapshot(t, u.store) {
		assert.NotContains(t, content, agentsKey, path)
	}
}

func TestProxyKeepsTheLastCompactionWhenTheNextFails(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 100_000)
	proxy := u.startProxy(server.url, "--window", "4000")
	agent := &chatter{t: t, url: proxy.url}
	agent.works(35)
	compacted := server.last()
	require.Contains(t, compacted.raw, "was compacted")

	agent.messages = append(agent.messages, object{"role": "narrator", "content": liveFiller(3000)})
	agent.says("Carry on.")
	assert.True(t, server.last().continues(compacted))
	assert.Len(t, server.last().Messages, len(compacted.Messages)+3, "the reply and the two new messages, whole")
	assert.Contains(t, proxy.stop(), "without a new compaction")
	assert.Empty(t, filesWith(t, u.store, "Understood."), "the reply beside the summary is no part of the session")
}

func TestProxyDropsWhatIsForgotten(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 4000)
	proxy := u.startProxy(server.url)
	agent := &chatter{t: t, url: proxy.url}
	agent.works(3)
	agent.says("Tidy up first.\nNever mention Project Heron in a commit.")
	agent.works(35)
	require.Contains(t, server.last().raw, "Project Heron")

	u.ok("forget", "--text", "Project Heron", "--yes")
	agent.works(1)
	assert.NotContains(t, server.last().raw, "Heron")
	proxy.stop()
	for path, content := range snapshot(t, u.store) {
		assert.NotContains(t, content, "Heron", path)
	}
	u.ok("verify")
}

func TestProxyLearnsFromOverflows(t *testing.T) {
	t.Parallel()
	server := newWindowServer(t, 3000)
	server.open, server.tokenBytes = false, 2
	agent := &chatter{t: t, url: newUser(t).startProxy(server.url).url}
	agent.works(40)
	_, overflows := server.seen()
	assert.Equal(t, 1, overflows, "the first tells the window, and is sent again")

	// No compaction helps a message that is too long by itself.
	long, _ := json.Marshal(object{"messages": append(agent.messages, object{"role": "user", "content": liveFiller(3000)})})
	status, answer := post(t, agent.url+"/chat/completions", string(long))
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, answer, "exceed_context_size_error")
	_, overflows = server.seen()
	assert.LessOrEqual(t, overflows, 3)
	agent.works(1)
}

func TestProxyFitsASummaryInAnyScript(t *testing.T) {
	t.Parallel()
	for _, filler := range []string{"请检查季度报告是否正确。", "Проверь квартальный отчёт. "} {
		server := newWindowServer(t, 4000)
		server.tokenBytes = 3
		agent := &chatter{t: t, url: newUser(t).startProxy(server.url).url}
		for n := range 80 {
			agent.says(fmt.Sprint(n, strings.Repeat(filler, 8)))
		}
		accepted, overflows := server.seen()
		assert.Zero(t, overflows, filler)
		assert.LessOrEqual(t, breaks(accepted), 16, "%s: a compaction leaves room for several turns", filler)
	}
}

func TestProxyCutsAnOutputThatFillsTheWindowEarly(t *testing.T) {
	t.Parallel()
	server := newWindowServer(t, 4000)
	agent := &chatter{t: t, url: newUser(t).startProxy(server.url).url}
	agent.works(2)
	body, _ := json.Marshal(object{"messages": append(agent.messages, object{"role": "user", "content": "Show the log."},
		object{"role": "assistant", "tool_calls": []object{{"id": "1", "type": "function", "function": object{"name": "log", "arguments": "{}"}}}},
		object{"role": "tool", "tool_call_id": "1", "content": strings.Repeat("one more line of the log\n", 2000) + "the last line"})})
	post(t, agent.url+"/chat/completions", string(body))
	assertInOrder(t, server.last().raw, "Show the log.", "lines cut", "the last line")
}

func TestProxyNeverWaitsForTheModel(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 4000)
	thinking := make(chan struct{})
	model := newModelServer(t, func(chatRequest) string { <-thinking; return "The reports were all late." })
	answer := sync.OnceFunc(func() { close(thinking) })
	defer answer()
	u.configure("[model]\nbase_url = %q\nname = \"m\"\n[compact]\nslot = 1", model.url)
	agent := &chatter{t: t, url: u.startProxy(server.url).url}
	agent.works(45)
	assert.Contains(t, server.last().raw, "was compacted", "quotes stand in while the model thinks")

	answer()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(server.last().raw, "The reports were all late."); {
		require.True(t, time.Now().Before(deadline), "the model's summary was never used")
		time.Sleep(10 * time.Millisecond)
		agent.works(1)
	}
	assert.Contains(t, model.seen()[0].raw, `"id_slot":1`)
	_, overflows := server.seen()
	assert.Zero(t, overflows)
}

func TestProxyAddsTheBrief(t *testing.T) {
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 8000)
	u.ok("pin", centsRule)
	proxy := u.startProxy(server.url, "--brief")
	for _, system := range []any{nil, "Be terse.", []object{{"type": "text", "text": "Be terse."}}} {
		agent := &chatter{t: t, url: proxy.url}
		if system != nil {
			agent.messages = []object{{"role": "system", "content": system}}
		}
		agent.says("Hello.")
		first := server.last()
		require.Len(t, first.Messages, 2)
		assert.Contains(t, string(first.Messages[0]), centsRule)
		assert.Equal(t, system != nil, strings.Contains(string(first.Messages[0]), "Be terse."))

		u.ok("pin", fmt.Sprint("A later pin for ", system))
		agent.says("Go on.")
		assert.True(t, server.last().continues(first), "a conversation keeps the brief that it began with")
	}
}

func TestProxyKeepsConversationsApart(t *testing.T) {
	t.Parallel()
	const turns = 12
	conversations := 50 / testenv.Stride(10)
	u, server := newUser(t), newWindowServer(t, 1200)
	proxy := u.startProxy(server.url)
	rule := func(n int) string { return fmt.Sprintf("Always deploy to cluster c%dx.", n) }
	var agents sync.WaitGroup
	for n := range conversations {
		agents.Go(func() {
			agent := &chatter{t: t, url: proxy.url}
			agent.says(fmt.Sprintf("Start job j%dx.", n))
			agent.works(2)
			agent.says(rule(n))
			agent.works(turns)
			agent.says(fmt.Sprintf("End job j%dx.", n))
		})
	}
	agents.Wait()
	assert.NotContains(t, proxy.stop(), "without a new compaction")

	accepted, overflows := server.seen()
	assert.Zero(t, overflows)
	for n := range conversations {
		at := slices.IndexFunc(accepted, func(r sentRequest) bool { return strings.Contains(r.raw, fmt.Sprintf("End job j%dx.", n)) })
		assertInOrder(t, accepted[at].raw, "was compacted", rule(n))
		for other := range conversations {
			assert.Equal(t, other == n, strings.Contains(accepted[at].raw, rule(other)))
		}
	}
	status := decoded[levels.Status](u, "status")
	assert.Equal(t, conversations, status.Sessions)
	assert.Equal(t, conversations*2*(turns+5), status.Rows, "every message is stored, once")
	u.ok("verify")
}

// conversed is what testdata/agent.py prints.
type conversed struct {
	Replies, Calls int
	Last           string
}

// runPythonAgent holds a conversation through OpenAI's Python package, with the rule as its fifth turn.
func (u *user) runPythonAgent(url string, turns int) (c conversed) {
	var stderr strings.Builder
	cmd := u.program(os.Getenv("MEM_TEST_PYTHON"), filepath.Join(testenv.Root(), "tests", "testdata", "agent.py"), url, fmt.Sprint(turns), centsRule)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(u.t, err, stderr.String())
	require.NoError(u.t, json.Unmarshal(out, &c))
	return c
}

func needsPython(t *testing.T) {
	if os.Getenv("MEM_TEST_PYTHON") == "" {
		t.Skip("skipping: set MEM_TEST_PYTHON=$(scripts/openai-python.sh)")
	}
}

func TestProxyWithOpenAIsPythonPackage(t *testing.T) {
	needsPython(t)
	t.Parallel()
	u, server := newUser(t), newWindowServer(t, 8000)
	proxy := u.startProxy(server.url)
	assert.Equal(t, conversed{599, 299, "I have seen to call-src/step300.pytotal += charge(accou"}, u.runPythonAgent(proxy.url, 300))

	accepted, overflows := server.seen()
	t.Logf("%d requests, of which %d changed the prefix; the last:\n%s", len(accepted), breaks(accepted), server.last().raw)
	assert.Zero(t, overflows)
	assert.Contains(t, server.last().raw, centsRule)
	assert.Equal(t, strings.Count(proxy.stop(), "compacted a conversation"), breaks(accepted))
	status := decoded[levels.Status](u, "status")
	assert.Equal(t, 1, status.Sessions)
	assert.Equal(t, 300+599+299, status.Rows)
	u.ok("verify")
}

func TestLiveProxy(t *testing.T) {
	live, err := url.Parse(strings.TrimSuffix(liveServer(t).BaseURL, "/v1"))
	require.NoError(t, err)
	needsPython(t)
	var last []byte
	reverse := httputil.NewSingleHostReverseProxy(live)
	watcher := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		last, _ = io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(last)))
		reverse.ServeHTTP(w, r)
	}))
	defer watcher.Close()
	u := newUser(t)
	proxy := u.startProxy(watcher.URL)
	t.Logf("%+v\n%s", u.runPythonAgent(proxy.url, 25), proxy.stop())
	watcher.Close()
	assertInOrder(t, string(last), "was compacted", centsRule)
	u.ok("verify")
}

// BenchmarkProxy reports what the proxy adds to a request of 200 KB that needs no
// compaction. Each request has a new last message, which is stored.
func BenchmarkProxy(b *testing.B) {
	upstream := serveChat(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		writeCompletion(w, false, []object{{"content": "Done."}}, 0)
	})
	proxy := newUser(b).startProxy(upstream, "--window", "128000")
	var history []string
	for n := 0; len(strings.Join(history, "")) < 200_000; n++ {
		history = append(history, fmt.Sprintf(`{"role":"user","content":%q},{"role":"assistant","content":%q}`, fmt.Sprint("Check report ", n), liveFiller(250)))
	}
	var direct, proxied []time.Duration
	timed := func(url, body string) time.Duration {
		start := time.Now()
		status, _ := post(b, url+"/chat/completions", body)
		require.Equal(b, http.StatusOK, status)
		return time.Since(start)
	}
	for b.Loop() {
		body := fmt.Sprintf(`{"messages":[%s,{"role":"user","content":"Now report %d."}]}`, strings.Join(history, ","), len(direct))
		direct, proxied = append(direct, timed(upstream, body)), append(proxied, timed(proxy.url, body))
	}
	slices.Sort(direct)
	slices.Sort(proxied)
	for name, at := range map[string]int{"p50": len(direct) / 2, "p95": len(direct) * 95 / 100} {
		b.ReportMetric((proxied[at]-direct[at]).Seconds()*1000, "ms-added-"+name)
	}
}
