package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// entryLines selects the text of every entry.
const entryLines = ".entry > summary > .text"

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	chromium := startBrowser(t)
	example := exampleUser(t).pagePath()
	for name, check := range map[string]func(*testing.T, *browser){
		"clicks lead down to the conversation": checkDescent,
		"the filter":                           checkFilter,
		"the keyboard alone":                   checkKeyboard,
		"the picture of a run":                 checkRunPicture,
		"light and dark":                       checkThemes,
		"a long entry is read with the arrows": checkLongEntry,
		"a narrow window":                      checkNarrowWindow,
	} {
		t.Run(name, func(t *testing.T) {
			b := chromium.open(t, example)
			check(t, b)
			assert.Empty(t, b.complaints())
			assert.Len(t, b.heard("Network.requestWillBeSent"), 1, "the page loads nothing but itself")
		})
	}
	t.Run("transcript text stays text", func(t *testing.T) { checkMarkupIsInert(t, chromium) })
	t.Run("a wrong entry can be retracted", func(t *testing.T) { checkRetraction(t, chromium) })
	t.Run("runs of every kind", func(t *testing.T) { checkOtherRuns(t, chromium) })
}

func checkDescent(t *testing.T, b *browser) {
	assert.Empty(t, b.visible(".talk"))
	b.click("#_memory summary", "S3 bucket")
	assert.Equal(t, []string{"From the query 3-decisions"}, b.visible(".source .step"))
	assert.Equal(t, []string{"5-codex-photos.jsonl:3"}, b.visible(".file"))
	assert.Contains(t, b.visible(".cited.user")[0], "The disk filled up over the weekend.")
	assert.Contains(t, b.visible(".talk .call")[0], "src/photos.ts")

	assert.Contains(t, b.visible("#_memory .entry[open] > summary .tag"), "revised")
	b.click(".former summary", "It replaced")
	assert.Contains(t, b.visible(".former s")[0], "local disk")
	assert.Contains(t, b.visible("mark"), "Let's store the photos on the local disk.")

	b.click(".source a", "3-decisions")
	assert.Contains(t, b.focused(), "S3 bucket")
	assert.Equal(t, []string{"5-codex-photos.jsonl:3"}, b.visible("#query-3-decisions .file"))

	b.press("Escape")
	b.click(".source a", "3-decisions")
	assert.Len(t, b.visible("#query-3-decisions .file"), 1, "a link works a second time")
}

func checkFilter(t *testing.T, b *browser) {
	everything := b.visible(entryLines)
	b.click("#filter", "")
	b.press(strings.Split("CENTS rules", "")...)
	rule := "Always store money as integer cents."
	assert.Equal(t, []string{rule, rule}, b.visible(entryLines), "once at each level")
	assert.Regexp(t, `^2 of \d+$`, b.visible("#matches")[0])
	assert.Len(t, b.visible("h3"), 2)

	b.press("Escape")
	b.press(strings.Split("(integers-cent) stores.*", "")...)
	assert.Equal(t, []string{rule, rule}, b.visible(entryLines), "punctuation and plurals do not matter")

	b.press(strings.Split(" zz", "")...)
	assert.Empty(t, b.visible(entryLines))
	assert.Len(t, b.visible("#no-match"), 1)

	b.click("nav a", "Pitfalls")
	assert.Equal(t, everything, b.visible(entryLines), "a link to what is hidden clears the filter")
}

func checkKeyboard(t *testing.T, b *browser) {
	entries := b.visible(entryLines)
	b.press("Tab")
	assert.Equal(t, "Skip to the memory", b.focused())
	b.press("Enter", "Tab")
	assert.Equal(t, "6-code-map", b.focused(), "the unread queries come first")
	b.press("Tab", "Tab")
	assert.Contains(t, b.focused(), entries[0])
	b.press("ArrowDown", "ArrowDown", "ArrowUp", "Enter", "Tab")
	assert.Equal(t, "1-rules", b.focused())
	assert.NotEmpty(t, b.visible(".talk"))
	b.press("Tab")
	assert.FileExists(t, evaluate[string](b, "getSelection().toString()"), "the transcript's path is ready to copy")
	b.press("Escape")
	assert.Contains(t, b.focused(), entries[1])
	assert.Empty(t, b.visible(".talk"))

	b.press(strings.Split("/src/time", "")...)
	b.press("Enter")
	assert.Contains(t, b.focused(), "src/time.ts")
	b.press("/", "Escape")
	assert.Equal(t, entries, b.visible(entryLines))
}

func checkLongEntry(t *testing.T, b *browser) {
	b.send("Emulation.setDeviceMetricsOverride", object{"width": 400, "height": 400, "deviceScaleFactor": 1, "mobile": false})
	entries := b.visible(entryLines)
	b.click("#_memory summary", entries[0])
	below := func() float64 {
		return evaluate[float64](b, `document.querySelector(".entry[open]").getBoundingClientRect().bottom - innerHeight`)
	}
	require.Positive(t, below())
	b.press("ArrowDown")
	assert.Contains(t, b.focused(), entries[0], "the key scrolls")
	for left := below(); left > 0; left = below() {
		b.press("ArrowDown")
		require.Less(t, below(), left, "each key brings the end nearer")
	}
	b.press("ArrowDown")
	assert.NotContains(t, b.focused(), entries[0], "and then moves on")
}

func checkRetraction(t *testing.T, chromium *browser) {
	u := newUser(t)
	update := []string{"update", "--project", "other"}
	for day := range 9 {
		update = append(update, u.save(newSession(fmt.Sprint("s", day), fmt.Sprint("2026-03-0", day+1)).says(centsRule)))
	}
	u.ok(update...)
	b := chromium.open(t, u.pagePath("--project", "other"))
	b.click("#_memory summary", "integer cents")
	assert.Equal(t, []string{fmt.Sprintf("The evidence is a sample, from %d of 9 sessions.", len(b.visible(".talk")))}, b.visible(".sample"))

	u.ok(strings.Fields(b.visible(".remedy code")[0])[1:]...)
	b = chromium.open(t, u.pagePath("--project", "other"))
	assert.NotContains(t, b.visible(entryLines), centsRule)
	assert.Empty(t, b.visible(".notice"))
}

func checkOtherRuns(t *testing.T, chromium *browser) {
	u := newUser(t)
	path := u.save(newSession("one", "2026-03-02").says(centsRule).chats(0, 20))
	u.ok("update", path)
	u.ok("ask", "How is money stored?")
	u.ok("compact", path)
	u.configure("[model]\nbase_url = %q\nname = \"stubborn\"", newModelServer(t, func(chatRequest) string { return "I would rather not." }).url)
	u.fails(1, "extract", "--query", "1-rules")

	b := chromium.open(t, u.pagePath())
	assert.Equal(t, []string{"How is money stored?"}, b.visible("#runs-_ask q"))
	assert.NotEmpty(t, b.visible("#runs-_ask .turn .update"))
	b.click("#runs-_sessions .earlier > summary", "1 earlier run")
	assertInOrder(t, strings.Join(b.visible("#runs-_sessions figcaption"), "\n"), "L2", "completed", "L1", "completed")
	assert.Len(t, b.visible("#runs-_sessions .chart"), 2)
	assert.Contains(t, b.visible("#query-1-rules .notice")[0], "The last run failed")
	assert.Contains(t, b.visible("#runs-1-rules .trouble")[0], "failed on a bad reply")
	assert.Empty(t, b.complaints())
}

func checkRunPicture(t *testing.T, b *browser) {
	const run = "#runs-_synthesis"
	assert.Equal(t, []string{"6-code-map", "7-timeline"}, b.visible("#unread a"))
	assert.Less(t, evaluate[float64](b, `document.querySelector("#unread").getBoundingClientRect().top`), 200.0)
	assert.Equal(t, []string{"6-code-map", "7-timeline"}, b.visible(run+" .unread .name"))
	assert.Equal(t, []string{"5-open-work"}, b.visible(run+" .turn:has(.exit) .name"))
	assert.Len(t, b.visible(run+" .update"), 5)
	heights := evaluate[[]float64](b, "%s(%q).map(e => e.getBoundingClientRect().height)", visibleElements, run+" rect")
	require.Len(t, heights, 5)
	assert.IsIncreasing(t, heights)

	b.click(run+" summary", "characters")
	assert.Regexp(t, `^5 · 5-open-work\topen\topen\t`, b.visible(run + " tbody tr")[4])
}

func checkThemes(t *testing.T, b *browser) {
	brightness := func() int {
		return evaluate[int](b, `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0])`)
	}
	assert.Greater(t, brightness(), 200)
	b.send("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": "dark"}}})
	assert.Less(t, brightness(), 50)
	b.click("button[aria-pressed=true]", "Dark")
	assert.Greater(t, brightness(), 200)
}

func checkNarrowWindow(t *testing.T, b *browser) {
	b.resize(320)
	assert.Zero(t, evaluate[int](b, `{
		document.querySelectorAll("details").forEach(d => d.open = true);
		return document.documentElement.scrollWidth - document.documentElement.clientWidth;
	}`), "nothing sticks out sideways")
}

func checkMarkupIsInert(t *testing.T, chromium *browser) {
	const markup = `</script></style></p><script>window.ran=1</script><img src=x onerror="window.ran=1">' id=x "><b>{{.}}`
	u := newUser(t)
	s := newSession("one", "2026-03-02")
	s.branch = `"><b>branch`
	s.replies(markup).says("Always escape the names in every template.\n\n\u202eLike\u2066 "+markup).calls("<b>tool", object{"x": markup}, markup, true)
	u.configure("default_queries = true\n[[query]]\nid = \"größe\"\nquestion = %q", "Why escape "+markup+"?")
	u.ok("update", u.write(`"><img src=x>' onclick='.jsonl`, s.String()))
	u.ok("pin", "`"+markup+"`")
	u.ok("ask", "escape "+markup)

	b := chromium.open(t, u.pagePath())
	b.press("/", "z", "z")
	b.click("nav a", "größe")
	assert.Len(t, b.visible("#query-größe"), 1)
	shown := evaluate[string](b, `{
		document.querySelectorAll("details").forEach(d => d.open = true);
		return document.body.innerText;
	}`)
	assert.Contains(t, b.visible(entryLines), markup)
	assert.Contains(t, b.visible(".cited .text"), "Always escape the names in every template.\n\nLike "+markup)
	for _, text := range []string{`"><b>branch`, "<b>tool", `"><img src=x>' onclick='.jsonl:2`, "Why escape " + markup} {
		assert.Contains(t, shown, text)
	}
	assert.False(t, strings.ContainsAny(shown, "\u202e\u2066"))
	assert.Equal(t, []string{"STYLE", "SCRIPT"},
		evaluate[[]string](b, `[...document.querySelectorAll("script, style, img, b, #x, [onclick], [onerror]")].map(e => e.tagName)`))
	assert.False(t, evaluate[bool](b, `"ran" in window`))
	assert.Empty(t, b.complaints())

	// Had anything got through, the policy would stop it.
	assert.Equal(t, "img-src", evaluate[string](b, `new Promise(refused => {
		document.addEventListener("securitypolicyviolation", e => refused(e.effectiveDirective));
		Object.assign(new Image(), {onload: () => refused("loaded"), src: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"});
	})`))
}
