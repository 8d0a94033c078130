package redact

import "strings"

// tokenShape describes the credentials that an issuer marks with a prefix.
type tokenShape struct {
	kind     string
	prefixes string // with spaces between
	body     class
	// least is the shortest body that counts. It is below the issuer's own
	// length, so that a token which was cut off is found too.
	least int
	// plain marks a prefix that ordinary names have too, so the body must look random.
	plain bool
}

func tokenRules() []rule {
	shapes := []tokenShape{
		{"anthropic-key", "sk-ant-", word, 16, false},
		{"openai-key", "sk-proj- sk-svcacct- sk-admin-", word, 16, false},
		{"openrouter-key", "sk-or-", word, 24, false},
		{"api-key", "sk-", word, 16, true},
		{"stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_", alnum, 12, false},
		{"webhook-secret", "whsec_", base64, 20, false},
		{"api-key", "sk_ gsk_ xai- pplx- r8_ nvapi- csk- tvly- pcsk_ lsv2_ fw_ jina_", word, 28, true},
		{"github-token", "ghp_ gho_ ghu_ ghs_ ghr_", alnum, 16, false},
		{"github-token", "github_pat_", word, 22, false},
		{"gitlab-token", "glpat- glrt- gldt- glptt- glcbt- gloas-", word | dot, 16, false},
		{"aws-key", "AKIA ASIA ABIA ACCA", upper | digit, 16, false},
		{"aws-key", "IQoJb3JpZ2lu FwoGZXIvYXdz ABSKQmVk", base64, 40, false},
		{"google-key", "AIza", word, 28, false},
		{"google-token", "ya29. GOCSPX- 1//0", word | dot, 24, true},
		{"slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", word, 16, false},
		{"webhook-url", "hooks.slack.com/services/ discord.com/api/webhooks/ discordapp.com/api/webhooks/", word | base64Sign, 24, false},
		{"huggingface-token", "hf_", alnum, 28, true},
		{"npm-token", "npm_", alnum, 28, true},
		{"pypi-token", "pypi-AgE", word, 24, false},
		{"registry-token", "rubygems_", word, 24, true},
		{"registry-token", "dckr_pat_ dckr_oat_", word, 24, false},
		{"sendgrid-key", "SG.", word | dot, 48, true},
		{"digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", alnum, 32, false},
		{"shopify-token", "shpat_ shpss_ shpca_ shppa_", alnum, 24, false},
		{"square-token", "sq0atp- sq0csp-", word, 20, false},
		{"vault-token", "hvs. hvb. hvr.", word, 24, true},
		{"age-key", "AGE-SECRET-KEY-1", upper | digit, 24, false},
		{"atlassian-token", "ATATT3 ATCTT3", word | base64Sign, 40, false},
		{"sentry-token", "sntrys_ sntryu_", word | base64Sign, 32, false},
		{"grafana-token", "glsa_ glc_", word | base64Sign, 32, true},
		{"supabase-key", "sbp_ sb_secret_", word, 24, true},
		{"token", "lin_api_ ntn_ figd_ PMAK- NRAK- nfp_ pul- tskey- pscale_tkn_ pscale_pw_ fm2_ ops_eyJ", word, 24, true},
		{"token", "dp.pt. dp.st. dp.sa.", word | dot, 32, true},
		{"token", "dapi", alnum, 32, true},
	}
	list := []rule{{"eyJ", findJWT}, {":AA", findTelegramToken}}
	for _, shape := range shapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			list = append(list, rule{prefix, func(s string, start, end int) span {
				if s[start:end] != prefix {
					return span{}
				}
				return shape.find(s, start, end)
			}})
		}
	}
	return list
}

// sample is how much of a token is looked at to judge it.
const sample = 96

func (t tokenShape) find(s string, start, bodyStart int) span {
	body := s[bodyStart:skip(s, bodyStart, t.body, sample)]
	if len(body) < t.least || masked(body) {
		return span{}
	}
	// Without a separator, a prefix also turns up by chance in encoded data.
	byChance := classesIn(s[start:bodyStart])&^alnum == 0
	if (t.plain || byChance) && !startsWord(s, start) {
		return span{}
	}
	if byChance && t.body&lower == 0 && (len(body) != t.least || is(s, bodyStart+len(body), lower)) {
		return span{}
	}
	if !random(body) && (t.plain || longestRun(body, alnum) < 12 && !classesIn(body).has(digit)) {
		return span{}
	}
	end := skip(s, bodyStart, t.body, unlimited)
	return span{start: start, end: skipBack(s, end, dot, end-bodyStart), kind: t.kind}
}

// findJWT finds a JSON web token, whole or cut off after the start of its payload.
func findJWT(s string, start, end int) span {
	if s[start:end] != "eyJ" || !startsWord(s, start) {
		return span{}
	}
	end = skipPadding(s, skip(s, end, word, 512))
	if end-start < 16 || !is(s, end, dot) || skip(s, end+1, word|dot, 12) < end+13 {
		return span{}
	}
	for is(s, end, dot) && (is(s, end+1, word) || is(s, end+1, dot) && is(s, end+2, word)) {
		end = skipPadding(s, skip(s, end+1, word, unlimited))
	}
	return span{start: start, end: end, kind: "jwt"}
}

func skipPadding(s string, i int) int {
	for isOneOf(s, i, "=") {
		i++
	}
	return i
}

// findTelegramToken finds a bot's number, a colon and its key.
func findTelegramToken(s string, colon, end int) span {
	start := skipBack(s, colon, digit, 12)
	if end = skip(s, end, word, 40); colon-start < 8 || end-colon < 33 || !random(s[colon+1:end]) {
		return span{}
	}
	return span{start: start, end: end, kind: "telegram-token"}
}
