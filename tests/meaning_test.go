package tests

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/embed"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// thesaurus is an embeddings server whose model counts words, and knows a few synonyms.
type thesaurus struct {
	url string

	mu   sync.Mutex
	sent []string
	// edition changes every vector, and a request with the refused text fails.
	edition, refused string
}

var synonyms = strings.NewReplacer("automobile", "car", "garage", "parked", "physician", "doctor", "hiccup", "stall", "upstream", "vendor")

func (u *user) useThesaurus() *thesaurus {
	s := new(thesaurus)
	server := httptest.NewServer(s)
	u.t.Cleanup(server.Close)
	s.url = server.URL + "/v1"
	u.configure("[search]\nembeddings = %q\nmodel = 'thesaurus'\n", s.url)
	return s
}

func (s *thesaurus) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || s.refused != "" && strings.Contains(strings.Join(request.Input, " "), s.refused) {
		http.Error(w, "out of memory", http.StatusInternalServerError)
		return
	}
	var data []object
	for i, text := range request.Input {
		vector := make([]int, 509)
		for word := range strings.FieldsSeq(synonyms.Replace(strings.ToLower(text))) {
			vector[crc32.ChecksumIEEE([]byte(s.edition+strings.Trim(word, ".,?")))%509]++
		}
		data, s.sent = append(data, object{"index": i, "embedding": vector}), append(s.sent, text)
	}
	_ = json.NewEncoder(w).Encode(object{"data": data}) // A client that has gone fails its own test.
}

// change sets the edition and the refused text, and returns all that was sent since the last change.
func (s *thesaurus) change(edition, refused string) (sent string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sent, s.sent, s.edition, s.refused = strings.Join(s.sent, "\n"), nil, edition, refused
	return sent
}

const (
	parkedCar    = "The car is parked outside."
	inOtherWords = "automobile garage"
)

func (u *user) rowsFound(args ...string) []string {
	u.t.Helper()
	return u.found(append([]string{"--level", "0"}, args...)...)
}

func (u *user) vectorsFile() string { return filepath.Join(u.store, "cache", "app", "vectors") }

func TestAModelFindsWhatWasSaidInOtherWords(t *testing.T) {
	t.Parallel()
	const answer = "The nightly job ran out of memory because it loaded every invoice at once."
	u := newUser(t)
	u.configure("[search]\nembeddings = %q\n", testenv.EmbeddingModel(t))
	u.ok("update", u.save(newSession("one", "2026-03-02").
		says("Tidy the signup form, and see to the red build.").runs("make", "warning: invoiceBatchSize is unused").
		replies("The signup form has a new label on each field, and its button is now as wide as the card. "+
			"The spacing follows the design tokens, and the error text sits under the field that it is about, in the same red as elsewhere.\n\n"+answer).
		says("Which licence do we publish under?").replies("MIT.").
		says("The size of an invoice batch is fine as it is.")))

	const question = "Why does the overnight billing task exhaust RAM?"
	assert.Equal(t, answer, decoded[[]levels.Match](u, "search", "--level", "0", question)[0].Quote)
	assert.Equal(t, answer, decoded[levels.Answer](u, "ask", question).Entries[0].Text)
	assert.Contains(t, u.rowsFound("--limit", "2", "open source terms"), "MIT.", "a reply is embedded with its question")
	for _, query := range []string{"invoiceBatchSize", "what size is invoiceBatchSize?"} {
		assert.Equal(t, "warning: invoiceBatchSize is unused", u.found(query)[0], query)
	}
	assert.Empty(t, u.found("penguins migrating across Antarctica"))
	assert.Empty(t, decoded[levels.Answer](u, "ask", "Which database do we use for analytics?").Entries)
}

func TestToolOutputLeadsOnlyWithAllTheWords(t *testing.T) {
	t.Parallel()
	const said, printed = "The car is parked in bay nine.", "permit expired for automobile in lot"
	u := newUser(t)
	u.useThesaurus()
	u.ok("ingest", u.save(newSession("one", "2026-03-02").runs("check", printed).replies(said).says("Is the permit for the lot?")))
	assert.Equal(t, said, u.found("automobile garage bay")[0])
	assert.Equal(t, printed, u.found("expired lot permit")[0])
}

func TestARowGainsOnceTheMemoryCitesIt(t *testing.T) {
	t.Parallel()
	const rule = "Never leave the car parked outside."
	u := newUser(t)
	server, err := embed.NewServer(u.useThesaurus().url, "thesaurus", "")
	require.NoError(t, err)
	path := u.save(newSession("one", "2026-03-02").says(rule).replies("Is the car parked now?"))
	lead := func(command string) float64 {
		u.ok(command, path)
		st, err := store.Open(t.Context(), u.store, "app", store.Options{})
		require.NoError(t, err)
		defer st.Close()
		project := levels.Project{Store: st, Embedder: server}
		matches, err := project.Search(inOtherWords, levels.SearchOptions{Levels: []memory.Level{memory.L0}})
		require.NoError(t, err)
		require.Len(t, matches, 2)
		require.Equal(t, rule, matches[0].Text)
		return matches[0].Score / matches[1].Score
	}
	before := lead("ingest")
	assert.Greater(t, lead("update"), 1.2*before)
}

func TestALineOfTheTimelineLeadsOnlyByItsWords(t *testing.T) {
	t.Parallel()
	const subject = "Show where the car is parked"
	u := newUser(t)
	u.useThesaurus()
	u.ok("update", u.save(newSession("one", "2026-03-02").says("Where is the car parked?").replies(parkedCar).
		says("Commit that.").runs(`git commit -m "`+subject+`"`, "[main 3fa9c1d] "+subject)))
	assert.Equal(t, parkedCar, u.found(inOtherWords)[0])
	assert.Equal(t, subject, u.found("show parked car")[0])
}

func TestVectorsAreMadeOnceAndMendThemselves(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.useThesaurus()
	path := u.save(newSession("one", "2026-03-02").says(parkedCar).runs("cat notes", "tool output").says(parkedCar))
	u.ok("ingest", path)
	sent := server.change("", "")
	assert.Equal(t, 1, strings.Count(sent, parkedCar))
	assert.NotContains(t, sent, "tool output")
	assert.Equal(t, []string{parkedCar}, u.rowsFound(inOtherWords))
	assert.Empty(t, u.found("--role", "assistant", inOtherWords))
	assert.Empty(t, u.found("--since", "2026-04", inOtherWords))

	u.ok("update", path, u.save(newSession("two", "2026-03-03").says("Call the doctor.")))
	assert.NotContains(t, server.change("", ""), parkedCar)

	whole, err := os.ReadFile(u.vectorsFile())
	require.NoError(t, err)
	assert.NotContains(t, string(whole), "parked")
	flipped := []byte(string(whole))
	flipped[len(whole)-9] ^= 0x40
	for name, damaged := range map[string][]byte{"torn": whole[:len(whole)-9], "changed": flipped, "empty": nil} {
		require.NoError(t, os.WriteFile(u.vectorsFile(), damaged, 0o600))
		assert.Empty(t, u.rowsFound("physician"), name)
		u.ok("update")
		assert.Equal(t, []string{"Call the doctor."}, u.rowsFound("physician"), name)
		assert.Equal(t, name == "empty", strings.Contains(server.change("", ""), parkedCar), name)
	}

	u.ok("rebuild")
	assert.Contains(t, server.change("second", ""), parkedCar)
	assert.Contains(t, u.run("search", "car").stderr, "searching by words alone: the model is not the one that made the vectors")
	u.ok("update")
	assert.Equal(t, []string{parkedCar}, u.rowsFound(inOtherWords))
}

func TestEmbeddingGoesOnAfterAFailure(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.useThesaurus()
	s := newSession("one", "2026-03-02").says(parkedCar)
	for i := range 250 {
		s.runs(fmt.Sprint("echo ", i), "done")
	}
	server.change("", "doctor")
	out := u.run("ingest", u.save(s.says("Call the doctor.")))
	assert.Zero(t, out.code)
	assert.Contains(t, out.stderr, "out of memory")
	assert.Equal(t, []string{parkedCar}, u.rowsFound(inOtherWords))

	server.change("", "")
	u.ok("ingest", u.save(s))
	assert.NotContains(t, server.change("", ""), parkedCar)
	assert.Equal(t, []string{"Call the doctor."}, u.rowsFound("physician"))
}

func TestForgettingErasesTheVectors(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.useThesaurus()
	u.ok("update", u.save(newSession("one", "2026-03-02").says(parkedCar).says("Call the doctor.")))
	server.change("", "same model")
	u.ok("forget", "--yes", "--text", "car is parked")
	assert.NoFileExists(t, u.vectorsFile())

	server.change("", "")
	u.ok("update")
	assert.NotContains(t, server.change("", ""), "parked")
	assert.Empty(t, u.rowsFound(inOtherWords))
	assert.Equal(t, []string{"Call the doctor."}, u.rowsFound("physician"))
}

func TestAHooksUpdateEmbeds(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.useThesaurus()
	u.hook("session-end", object{"transcript_path": u.keep(u.sessionHere("one", 1).says(parkedCar))})
	assert.Equal(t, []string{parkedCar}, u.rowsFound(inOtherWords))
}

func TestNoSecretOrExcludedProjectIsSentForVectors(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.useThesaurus()
	path := u.save(newSession("one", "2026-03-02").says(parkedCar))
	u.ok("ingest", path)
	u.ok("search", "who used postgres://app:tulip-9-Quartz@db/app")
	sent := server.change("", "")
	assert.Regexp(t, `who used postgres://app:\[\w+`, sent)
	assert.NotContains(t, sent, "tulip", "nor as one of the query's words")

	u.configure("[search]\nembeddings = %q\n[model]\ncommand = ['false']\nexclude = [%q]\n", server.url, u.dir)
	u.ok("update", path)
	assert.Equal(t, []string{parkedCar}, u.rowsFound("car"))
	assert.Empty(t, server.change("", ""))
}

func TestWithoutItsModelSearchGoesByWords(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(newSession("one", "2026-03-02").says(parkedCar))
	u.ok("update", path)
	byWords := u.ok("search", "parked car")

	u.configure("[search]\nembeddings = '~/all-MiniLM-L6-v2'\n")
	for _, args := range [][]string{{"update", path}, {"ask", "where is the car parked?"}, {"search", "parked car"}} {
		out := u.run(args...)
		assert.Zero(t, out.code)
		assert.Regexp(t, "config.json: no such file.*`mem init --embeddings`", out.stderr)
	}
	assert.Equal(t, byWords, u.ok("search", "parked car"))
	assert.Regexp(t, "search.*config.json", u.run("doctor").stdout)

	u.configure("[search]\nembeddings = '~/model'\nmodel = 'tiny'\n")
	assert.Contains(t, u.fails(1, "search", "car"), "search.model and search.api_key_env are for a server")
}

// useMirror has the user download from a server that has the files of a folder.
func (u *user) useMirror(folder string) {
	server := httptest.NewServer(http.StripPrefix("/sentence-transformers/all-MiniLM-L6-v2/resolve/main", http.FileServer(http.Dir(folder))))
	u.t.Cleanup(server.Close)
	u.env = append(u.env, "HF_ENDPOINT="+server.URL)
}

func TestInitDownloadsTheModelAndMendsIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.useMirror(testenv.EmbeddingModel(t))
	u.configure("# mine\n[search] # later\n[synthesis]\nchars = 500")
	folder := decoded[struct{ Embeddings string }](u, "init", "--embeddings").Embeddings
	settings := map[string]string{"mem/config.toml": "# mine\n[search] # later\nembeddings = '" + folder + "'\n[synthesis]\nchars = 500"}
	assert.Equal(t, settings, snapshot(t, filepath.Join(u.home, ".config")))
	path := u.save(newSession("one", "2026-03-02").says(parkedCar))
	u.ok("update", path)

	weights, err := os.OpenFile(filepath.Join(folder, "model.safetensors"), os.O_WRONLY, 0)
	require.NoError(t, err)
	defer weights.Close()
	_, err = weights.WriteAt(make([]byte, 4<<20), 60<<20)
	require.NoError(t, err)
	assert.Contains(t, u.run("search", "car").stderr, "searching by words alone")
	assert.Contains(t, u.run("update", path).stderr, "model.safetensors is damaged")

	u.ok("init", "--embeddings")
	assert.Equal(t, settings, snapshot(t, filepath.Join(u.home, ".config")))
	assert.Equal(t, []string{parkedCar}, u.rowsFound(inOtherWords), "the vectors were kept")
}

func TestAFailedDownloadSetsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.useMirror(filepath.Dir(u.write("mirror/config.json", "{}")))
	assert.Contains(t, u.fails(1, "init", "--embeddings"), "download config.json: its checksum is not the one expected")
	assert.Contains(t, u.ok("doctor"), "by words alone")
}

func TestTheLastWordComesFirst(t *testing.T) {
	t.Parallel()
	const (
		first = "The import stall comes from the vendor rate limit."
		last  = "I was wrong, the import stall comes from our lock, not the vendor rate limit."
	)
	u := newUser(t)
	u.useThesaurus()
	u.ok("ingest", u.save(newSession("one", "2026-03-02").says("Look into it.").replies(first).says("Sure?").replies(last)))
	assert.Equal(t, []string{last, first}, u.rowsFound("hiccup comes from upstream")[:2])
	assert.Equal(t, first, u.found(first)[0], "but for its very words")

	u = newUser(t)
	u.ok("update",
		u.save(newSession("one", "2026-03-02").says("Always run the dev server on port 1000.")),
		u.save(newSession("two", "2026-03-09").says("Always run the dev server on port 2000.")))
	matches := decoded[[]levels.Match](u, "search", "server 1000")
	require.Len(t, matches, 3)
	assert.Contains(t, matches[1].Text, "2000")
	assert.Equal(t, matches[0].ID, matches[2].ReplacedBy)
}

func TestWhatWasDoneOnADay(t *testing.T) {
	t.Parallel()
	commit := func(id, day, subject string) *session {
		return newSession(id, day).says("Commit that.").runs(`git commit -m "`+subject+`"`, "[main 3fa9c1d] "+subject)
	}
	u := newUser(t)
	u.ok("ingest", u.save(commit("before", "2026-02-23", "Add the loan form")), u.save(commit("after", "2026-02-25", "Drop the old importer")),
		u.save(commit("work", "2026-02-24", "Round deposits to cents")),
		u.save(newSession("talk", "2026-02-24").says("ok").replies("Yes?").says("Compare the two mail providers.")))

	for _, question := range []string{"What did we do on 24 February?", "what happened on Feb 24th, 2026", "what changed on 2026-02-24?"} {
		var told []string
		for _, entry := range decoded[levels.Answer](u, "ask", question).Entries {
			told = append(told, entry.Text)
		}
		assert.ElementsMatch(t, []string{"Round deposits to cents", "Compare the two mail providers."}, told, question)
	}
	assert.Len(t, u.found("what did we do in February?"), 4)
	assert.Contains(t, u.ok("search", "--session", "work", "what did we do on 24 February?"), "\n    Round deposits to cents\n")
	assert.Contains(t, u.ok("ask", "What did we do on 3 March?"), "No evidence")
	u.ok("verify")
}

func TestSearchAllProjects(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", "--project", "shop", u.save(newSession("one", "2026-03-02").says("The release is late.").says("Lunch?")))
	u.ok("ingest", "--project", "blog", u.save(newSession("two", "2026-03-02").says("Sign the release with the team key.")))
	u.ok("pin", "--global", "Never release on a Friday.")

	var projects []string
	for _, match := range decoded[[]levels.Match](u, "search", "--all", "sign release key") {
		if match.Pinned {
			match.Project = "pin"
		}
		projects = append(projects, match.Project)
	}
	assert.ElementsMatch(t, []string{"blog", "shop", "pin"}, projects)
	assert.Equal(t, "blog", projects[0])
	assert.Equal(t, []string{"The release is late."}, u.found("--all", "--session", "one", "release"))
	assert.Contains(t, u.fails(2, "search", "--all", "--project", "shop", "release"), "takes no --project")
}
