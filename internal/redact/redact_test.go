package redact

import (
	stdbase64 "encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	digits    = "0123456789"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hexDigits = digits + "abcdef"
	base62    = digits + capitals + "abcdefghijklmnopqrstuvwxyz"
	urlSafe   = base62 + "-_"
	standard  = base62 + "+/"
)

// maker makes up secrets, so that no file of the project holds one.
type maker struct{ *rand.Rand }

func newMaker() maker { return maker{rand.New(rand.NewPCG(1, 2))} }

func (m maker) of(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(b)
}

// chosen returns a password of the sort that a person picks.
func (m maker) chosen() string {
	words := []string{"Walrus", "tangerine", "Mosaic", "quartz", "Juniper"}
	return words[m.IntN(len(words))] + m.of(digits, 1+m.IntN(4)) + m.of("!#$%*", m.IntN(2))
}

func (m maker) keyLines() []string {
	return []string{m.of(standard, 64), m.of(standard, 64), m.of(standard, 64), m.of(standard, 10) + "=="}
}

func armour(edge, label string) string { return "-----" + edge + " " + label + "PRIVATE KEY-----" }

// shaped returns one secret of each kind that is known by its shape.
func (m maker) shaped() map[string]string {
	return map[string]string{
		"anthropic":      "sk-ant-api03-" + m.of(urlSafe, 93) + "AA",
		"openai project": "sk-proj-" + m.of(urlSafe, 156),
		"openai":         "sk-" + m.of(base62, 48),
		"deepseek":       "sk-" + m.of(hexDigits, 32),
		"openrouter":     "sk-or-v1-" + m.of(hexDigits, 64),
		"groq":           "gsk_" + m.of(base62, 52),
		"stripe":         "sk_live_" + m.of(base62, 24),
		"stripe webhook": "whsec_" + m.of(base62, 32),
		"github":         "ghp_" + m.of(base62, 36),
		"github fine":    "github_pat_" + m.of(base62, 22) + "_" + m.of(base62, 59),
		"gitlab":         "glpat-" + m.of(urlSafe, 20),
		"aws":            "AKIA" + m.of(capitals+"234567", 16),
		"google":         "AIza" + m.of(urlSafe, 35),
		"google oauth":   "ya29." + m.of(urlSafe, 120),
		"slack":          "xoxb-" + m.of(digits, 12) + "-" + m.of(digits, 13) + "-" + m.of(base62, 24),
		"slack webhook":  "hooks.slack.com/services/T" + m.of(capitals, 8) + "/B" + m.of(capitals, 8) + "/" + m.of(base62, 24),
		"huggingface":    "hf_" + m.of(base62[10:], 34),
		"npm":            "npm_" + m.of(base62, 36),
		"pypi":           "pypi-AgE" + m.of(urlSafe, 150),
		"docker":         "dckr_pat_" + m.of(urlSafe, 27),
		"sendgrid":       "SG." + m.of(urlSafe, 22) + "." + m.of(urlSafe, 43),
		"digitalocean":   "dop_v1_" + m.of(hexDigits, 64),
		"shopify":        "shpat_" + m.of(hexDigits, 32),
		"vault":          "hvs." + m.of(urlSafe, 90),
		"age":            "AGE-SECRET-KEY-1" + m.of(capitals+digits, 58),
		"telegram":       m.of(digits, 10) + ":AA" + m.of(urlSafe, 33),
		"jwt":            "eyJ" + m.of(urlSafe, 33) + ".eyJ" + m.of(urlSafe, 80) + "." + m.of(urlSafe, 43),
		"jwt cut off":    "eyJ" + m.of(urlSafe, 33) + ".eyJ" + m.of(urlSafe, 20),
	}
}

// example is a text and the parts of it that must go.
type example struct {
	text    string
	secrets []string
}

// examples returns a fresh example of every kind of secret.
func (m maker) examples() map[string]example {
	all := map[string]example{}
	frames := []string{"%s", "use %s.", `{"a":"x\n%s"}`, "X=%s\n", "(`%s`)", "\x1b[32m%s\x1b[0m", "?q=a%%20%s&b=1"}
	for kind, secret := range m.shaped() {
		all[kind] = example{fmt.Sprintf(frames[m.IntN(len(frames))], secret), []string{secret}}
	}
	add := func(secret func() string, frames ...string) {
		for _, frame := range frames {
			s := secret()
			all[frame] = example{fmt.Sprintf(frame, s), []string{s}}
		}
	}
	add(m.chosen,
		"postgres://app:%s@db.internal:5432/app", "redis://:%s@cache", "DB_PASSWORD=%s\nPORT=1", "export PGPASSWORD='%s'", "SMTP_PASS=%s",
		`{"password": "%s"}`, `{\"password\":\"%s\"}`, "db:\n  password: %s\n", `password = "%s"`, "login --password %s --verbose",
		"login --password=%s", "Server=db;Password=%s;Database=app", "<password>%s</password>", "my password is %s, thanks",
		"the password for the staging db is %s", "**Password:** %s", "mysql -u root -p%s app", "sshpass -p %s ssh host",
		"curl -u admin:%s https://host", "CREATE USER a IDENTIFIED BY '%s';", "ALTER ROLE a PASSWORD '%s';",
		`password: str = "%s"`, "- name: DB_PASSWORD\n  value: %s\n", `{"name": "DB_PASSWORD", "value": "%s"}`,
		"machine host login me password %s", "spring.datasource.password=%s")
	add(m.chosen,
		"the password is now %s", "the password was changed to %s.", "use %s as the password", "`%s` is my password for staging",
		"db:\n  password: >-\n    %s\n", "password: |\n  %s", `{"Name":"DB_PASSWORD","Value":"%s"}`, "ParameterKey=DbPassword,ParameterValue=%s",
		`<add key="SmtpPassword" value="%s"/>`, "<name>db.password</name>\n<value>%s</value>", "name = \"DB_PASSWORD\"\n  value = \"%s\"",
		"define('DB_PASSWORD', '%s');", `props.setProperty("db.password", "%s")`, `process.env.DB_PASSWORD || "%s"`, "${DB_PASSWORD:-%s}",
		"| password | %s |", "| **Admin password** | `%s` | staging |",
		"redis-cli -h cache -a %s ping", "mongosh -u app -p %s", "az login -u me -p %s", "sqlcmd -S db -U sa -P '%s'", "ldapsearch -D cn=me -w %s",
		"unzip -P %s a.zip", "echo %s | docker login -u me --password-stdin", `echo "%s" | sudo -S make install`, "echo 'root:%s' | chpasswd",
		"kubectl create secret generic db --from-literal=admin=%s",
		`{"Value":"%s","Name":"DB_PASSWORD"}`, "{\n  \"value\": \"%s\",\n  \"key\": \"password\"\n}", `get(url, auth=("me", "%s"))`,
		"HTTPBasicAuth(user, '%s')", "redis-cli AUTH %s", "twine upload -u me -p %s", `gh secret set DEPLOY -b"%s"`, "fly secrets set A=on B=two2two C=%s")
	add(func() string { return m.of(base62, 32) },
		"the API key is %s", "The API key for staging is %s.", "my access key's %s", "the key is %s", "the Mapbox key that we use in CI is `%s`",
		"set the API key to %s", "API key (staging): %s", "the token should be %s", "the credentials are %s", "%s is the new API key",
		"Here is my API key %s", "the secret is:\n%s", "api_key:\n  %s\n", `os.getenv("API_KEY", "%s")`, `os.getenv("API_KEY") or "%s"`,
		"API_TOKEN ?= %s", `var apiToken string = "%s"`, "<apiToken>\n  %s\n</apiToken>",
		"| API key | %s |", "ENV MAILER_KEY %s", `curl -b "theme=dark; session=%s" https://host`, "curl --cookie sid=%s host",
		"gh secret set DEPLOY --body %s", "gh secret set DEPLOY -b '%s'", "vault login %s", "gh auth login --with-token <<< %s",
		"printf '%%s' %s | wrangler secret put MAIL", "aws secretsmanager create-secret --secret-string %s", "az keyvault secret set --name a --value %s")
	add(func() string { return m.of(base62, 32) },
		"Authorization: Bearer %s", `{"Authorization": "Token %s"}`, "send Bearer %s along", "X-Api-Key: %s", `apiKey: "%s",`,
		"client_secret=%s&grant_type=code", "https://host/a?access_token=%s", "//registry/:_authToken=%s", "MAILER_KEY=%s",
		"here is the api key: %s", "my token is %s", "deploy --token %s", "Cookie: theme=dark; sid=%s", "https://host/f?sv=1&sig=%s",
		"https://%s@host/repo.git", `os.environ["SERVICE_TOKEN"] = "%s"`, `const secret = '%s'`)
	add(m.chosen, "htpasswd -b ann %s", "htpasswd -bc /etc/nginx/.htpasswd ann2 %s && nginx", "$(htpasswd -nbB -C 10 ann '%s')",
		"run `htpasswd -c -b users ann %s` first", "run htpasswd -nb ann %s and paste it")
	add(func() string { return m.of(base62, 22) }, "x-honeycomb-team=%s", `{"X-Honeycomb-Team": "%s"}`)
	add(func() string { return m.of(base62, 32) },
		`OTEL_EXPORTER_OTLP_HEADERS="x-scope=shop,x-acme=%s"`,
		"OTEL_EXPORTER_OTLP_TRACES_HEADERS: Authorization=Bearer%%20%s", "use this key %s", "here is my Honeycomb key %s for now")
	pairs := func(secret func() string, frames ...string) {
		for _, frame := range frames {
			a, b := secret(), secret()
			all[frame] = example{fmt.Sprintf(frame, a, b), []string{a, b}}
		}
	}
	pairs(m.chosen, "the passwords are %s and %s")
	pairs(func() string { return m.of(base62, 32) },
		"the API keys are %s and %s.", "our tokens are `%s` (staging), or `%s`", "The keys are %s for staging and %s for live", "API_KEYS=%s,%s",
		`{"api_keys": ["%s", "%s"]}`, "API keys:\n- %s\n- %s\n", "the secrets are:\n%s\n%s", "OTEL_EXPORTER_OTLP_HEADERS=a=%s,b=%s")
	add(func() string { return m.of(hexDigits, 32) }, "TWILIO_AUTH_TOKEN=%s", "api_key: %s", "SECRET_KEY_BASE=%s")
	add(func() string { return m.of(standard, 40) }, "aws_secret_access_key = %s", `"SecretAccessKey": "%s"`, "AccountName=a;AccountKey=%s==;")
	add(func() string { return stdbase64.StdEncoding.EncodeToString([]byte("me:" + m.chosen())) }, "Authorization: Basic %s")

	lines := m.keyLines()
	body := strings.Join(lines, "\n")
	pem := armour("BEGIN", "RSA ") + "\n" + body + "\n" + armour("END", "RSA ") + "\n"
	escaped, _ := json.Marshal(map[string]string{"private_key": pem})
	twice, _ := json.Marshal(string(escaped))
	for kind, text := range map[string]string{
		"key":                pem,
		"key with CRLF":      strings.ReplaceAll(pem, "\n", "\r\n"),
		"key in JSON":        string(escaped),
		"key in JSON twice":  string(twice),
		"key on one line":    strings.ReplaceAll(pem, "\n", " "),
		"key in a diff":      "+" + strings.ReplaceAll(pem, "\n", "\n+"),
		"key in a listing":   strings.ReplaceAll(pem, "\n", "\n    12→"),
		"key in code":        strings.ReplaceAll(pem, "\n", "\\n\" +\n\t\""),
		"key without end":    armour("BEGIN", "OPENSSH ") + "\n" + body,
		"key without start":  body + "\n" + armour("END", ""),
		"key with a hole":    strings.Replace(pem, lines[1], lines[1]+"\n[… 20 lines cut …]", 1),
		"key with a header":  strings.Replace(pem, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n", 1),
		"key in PuTTY's way": "Private-Lines: 4\n" + body + "\nPrivate-MAC: 1",
	} {
		all[kind] = example{text, lines}
	}
	encoded := stdbase64.StdEncoding.EncodeToString([]byte(pem))
	all["key in base64"] = example{"tls.key: " + encoded, []string{encoded}}
	return all
}

// leaks reports whether a secret, or eight bytes of one, is left in text.
func (e example) leaks(text string) bool {
	for _, secret := range e.secrets {
		n := min(8, len(secret))
		for i := range len(secret) - n + 1 {
			if strings.Contains(text, secret[i:i+n]) {
				return true
			}
		}
	}
	return false
}

func TestRecall(t *testing.T) {
	const rounds = 500
	m := newMaker()
	missed := map[string][]string{}
	total, misses := 0, 0
	for range rounds {
		for kind, e := range m.examples() {
			total++
			if got := Text(e.text); e.leaks(got) {
				missed[kind] = append(missed[kind], got)
				misses++
			}
		}
	}
	// Now and then a random string looks like words.
	for kind, texts := range missed {
		assert.LessOrEqual(t, len(texts), rounds/100, "%s: %q", kind, texts[0])
	}
	t.Logf("%d of %d secrets removed, in %d kinds and places", total-misses, total, total/rounds)
}

func TestRecallOfAQuotedKeyInASentence(t *testing.T) {
	const rounds = 2000
	m := newMaker()
	for _, frame := range []string{
		"rotate the Honeycomb key `%s`", `revoke key "%s" today`, "the old Mapbox key '%s' leaked", `{"text":"try the staging key \"%s\""}`,
		"the Mapbox key “%s” leaked", "the ingest key (`%s`) expires", "the Honeycomb key, `%s`, is in the logs", "the **Honeycomb key** `%s`",
		"use the token for staging `%s`", "log in with the credential `%s`", "rotate the keys `%s` and the others",
	} {
		misses := 0
		for range rounds {
			secret := m.of(base62, 22)
			if strings.Contains(Text(fmt.Sprintf(frame, secret)), secret) {
				misses++
			}
		}
		t.Logf("%d of %d missed in %s", misses, rounds, frame)
		assert.LessOrEqual(t, misses, rounds/100, frame)
	}
}

func TestOnlyTheSecretGoes(t *testing.T) {
	m := newMaker()
	key := armour("BEGIN", "") + "\n" + strings.Join(m.keyLines(), "\n") + "\n" + armour("END", "")
	for _, c := range []struct{ frame, secret, kind string }{
		{"Use %s.", m.shaped()["github"], "github-token"},
		{"ANTHROPIC_API_KEY=%s make test", m.shaped()["anthropic"], "anthropic-key"},
		{"psql postgres://app:%s@db:5432/app", "p@ss:" + m.chosen(), "password"},
		{`{"user":"ann","password":"%s","port":1}`, `a\"b ` + m.chosen(), "password"},
		{"POSTGRES_PASSWORD: %s\nPOSTGRES_DB: app", "tangerine", "password"},
		{`passphrase = "%s" # rotate`, "walrus quartz mosaic", "password"},
		{"curl -H 'Authorization: Bearer %s' localhost", m.of(base62, 3000), "authorization"},
		{"before\n%s\nafter it", key, "private-key"},
		{"the API keys are %s and they expire", m.of(base62, 32), "key"},
		{"htpasswd -b .htpasswd ann %s > log", "tangerine", "password"},
		{"OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-team=%s,x-honeycomb-dataset=shop", m.of(base62, 22), "key"},
		{"rotate the Honeycomb key `%s` today", m.of(base62, 22), "key"},
		{"the password is `%s`.", "tangerine", "password"},
	} {
		assert.Equal(t, fmt.Sprintf(c.frame, marker+c.kind+"]"), Text(fmt.Sprintf(c.frame, c.secret)))
	}
}

func TestAQuotedPhraseAfterAFlagGoes(t *testing.T) {
	for _, phrase := range []string{"correct horse battery", "Correct horse. Battery: 100%", "my old password", "秘密 口令"} {
		for frame, kind := range map[string]string{
			"mysql --password '%s' app":           "password",
			`mysql --password "%s"`:               "password",
			"mysql --password='%s' app":           "password",
			`{"cmd":"mysql --password \"%s\""}`:   "password",
			"tool --db-password '%s' -v":          "password",
			"New-User -Password '%s'":             "password",
			"gpg --passphrase '%s' a.gpg":         "password",
			"tool --pass '%s'":                    "password",
			"tool --client-secret '%s'":           "secret",
			"tool --encryption-key='%s'":          "key",
			"mysql -p'%s' app":                    "password",
			"redis-cli -a '%s' ping":              "password",
			`mongosh -u app -p "%s"`:              "password",
			"gh secret set DEPLOY --body '%s'":    "secret",
			"CREATE USER ann IDENTIFIED BY '%s';": "password",
		} {
			assert.Equal(t, fmt.Sprintf(frame, marker+kind+"]"), Text(fmt.Sprintf(frame, phrase)))
		}
	}
}

func TestAValueInAnyScriptGoes(t *testing.T) {
	goes := func(secret string, frames ...string) {
		for _, frame := range frames {
			assert.Equal(t, fmt.Sprintf(frame, marker+"password]"), Text(fmt.Sprintf(frame, secret)))
		}
	}
	for _, secret := range []string{"秘密口令abc123XYZ", "秘密口令123456", "ab秘密cd1234", "ひみつabc123", "비밀abc123", "пароль123", "Über2024!", "Passwört12", "e\u0301clair42"} {
		goes(secret, "password=%s", "DB_PASSWORD=%s make run", "connect with password=%s now", "db:\n  password: %s\n", "password: |\n  %s",
			"login --password %s -v", "login --password=%s", "mysql -p%s app", "redis-cli -a %s ping", "curl -u ann:%s host",
			"my password is %s, thanks", "echo %s | sudo -S ls", "设置 password=%s，然后登录")
	}
	goes("秘密口令", "password=%s", "export DB_PASSWORD=%s\n", "login --password=%s -v")
	goes("тайна", "password=%s", "password: %s")
	// The sentence that goes on with no space stays.
	goes("walrus12", "设置password=%s然后运行test123", "password: %s입니다")
}

var harmless = []string{
	"password", "Never log the password.", "The password is wrong.", "the password is base64-encoded", "Password: ", "reset the password to something else",
	"password: string", "password: str = None", "Password string `json:\"password\"`", "password = request.form['password']", "password: hashedPassword,",
	"connect(user=user, password=password)", "if password == other2 {", `"password": "Enter a password"`, `<input type="password" name="password">`,
	"DB_PASSWORD=$DB_PASSWORD", "DB_PASSWORD=${SECRET:-}", "password: ${{ secrets.DB }}", "PASSWORD=<your password>", "PASSWORD=********", "PASSWORD= make run",
	"PASSWORD_FILE=/run/secrets/db1", "API_KEY=your-api-key-here", "OPENAI_API_KEY=sk-...", "ghp_" + strings.Repeat("x", 36), `api_key_env = "OPENAI_API_KEY"`,
	`apiKey := os.Getenv("API_KEY")`, "token = base64.b64encode(raw)", "max_tokens: 4096", `"input_tokens":12345678`, "token: cfg.OAuth2Token,", "id-token: write",
	"postgres://user:password@localhost/db", "postgres://app:${PASS}@db/app", "http://localhost:8080/a@b", "ssh://git@host:22/repo", "https://host/@scope/pkg",
	"Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", `"Authorization", "Bearer "+token`, "Bearer authentication", "Authorization: required",
	"commit 3f786850e387550fdab836ed7e6dc881de23001b", "key: 3f786850e387550fdab836ed7e6dc881de23001b", "session 0b8f6c1e-52d4-4c0a-9b1e-7d3a2f6e9c41",
	"task-list-rendering-for-2-columns", "sk-learn-compatible-estimator-v2", "npm_config_registry", "hf_hub_download", "ASIAPACIFICREGIONSERVERS",
	"--- PASS: TestGetLastIDFromFile/nil_messages (0.01s)", "PWD=/home/ann/app2", `"PWD="+cfg.Dir`, "SET_PASS = 0xf1", "(password *uint16)",
	"[Password Encoding](#password-encoding)", "mkdir -p build2/out", "docker run -u 1000:1000 -p 8080:80 mysql", "mysql -u root -p app",
	"starts with " + armour("BEGIN", "RSA ") + " and ends with " + armour("END", "RSA "), "[redacted:password] = other2",
	"the key is to keep it simple", "The API key is missing.", "the cache key is 9f8e7d6c5b4a39281706f5e4", "the public key is Zk3Jd82LqP0xW7vB5nT1yR6c",
	"the password field is utf8mb4", "bcrypt is the password hash", "step2 is the password reset", "use argon2id as the password hash",
	"| password | string | required |", "| token | The user's token |", "| Password | varchar(255) |", "cat password | base64 |",
	`t("password", "Password")`, `fields = ("password", "username")`, `["password", "address2"]`, `os.getenv("API_KEY", "")`, "password || fallback2()",
	"password: |\n  Enter the one from the letter\n", "password:\n  minLength: 12\n", `{"name": "password", "value": "required"}`,
	"redis-cli -a $REDIS_PASSWORD ping", "redis-cli takes -a when it needs one", "ls -a build2", "git checkout -b feature2", "curl -b cookies.txt host",
	"gh pr create --body 'Fixes 2 bugs'", `echo "$TOKEN" | docker login --password-stdin`, "echo hello2 | wc -c", "vault login -method=oidc",
	"htpasswd -c .htpasswd admin2", "htpasswd -b .htpasswd admin2", "htpasswd -nb ann $PASSWORD", "htpasswd -b takes passwords from the command line",
	"the API keys are missing and expired", "passwords are hashed", `keys: ["user2", "address2"]`, "the cache keys are 9f8e7d6c5b4a39281706f5e4",
	"x-honeycomb-team=$HONEYCOMB_KEY", "OTEL_EXPORTER_OTLP_HEADERS=x-tenant-id=Zk3Jd82LqP0xW7vB5nT1yR6c", "x-request-id: Zk3Jd82LqP0xW7vB5nT1yR6c",
	"the key `maxRetriesPerRequest2`", "set the key `OTEL_EXPORTER_OTLP_ENDPOINT`", "the cache key `Zk3Jd82LqP0xW7vB5nT1yR6c`", "the public key 'Zk3Jd82LqP0xW7vB5nT1yR6c'",
	`duplicate key "Zk3Jd82LqP0xW7vB5nT1yR6c"`, "two children with the same key, `Zk3Jd82LqP0xW7vB5nT1yR6c`", "the key `0b8f6c1e-52d4-4c0a-9b1e-7d3a2f6e9c41`",
	"the key `3f786850e387550fdab836ed7e6dc881de23001b`", "the key `uploads/Zk3Jd82LqP0xW7vB5nT1yR6c.png`", "put(key, `Zk3Jd82LqP0xW7vB5nT1yR6c`)",
	"sshpass -e ssh -p 2222 host", "docker run --name mongo -p 27017:27017 mongo", "kubectl create secret generic db --from-literal=user=admin",
	`cmd = "mysql --password " + p + " -h db"`, `run("login --password "+p+" -v")`, `login --password "$(cat the file)"`, "login --password '<the one you chose>'",
	`psql --no-password "select 1 from t"`, `login --password-prompt "Who goes there"`, "pass --password `and then` go on", "sort --key 'first name'",
	"the password 'must be long' rule", "it is identified by 'a short name'", `mongosh -p "$MONGO_PASSWORD"`,
	"password: 用户的登录密码", "password: 至少8位字符", "password: 长度8-20", "password: 使用SHA256加密", "password: 使用argon2id", "token: 参见RFC7519",
	"password: 需要Python3", "password: 见config12.yaml", "password 字段保存在ubuntu22", "password必须包含8个字符", "请把 password 改成更长的密码。",
	"如果password=空字符串则报错", "当 password=空字符串时返回401", "DB_PASSWORD=你的密码", "DB_PASSWORD=数据库密码", "API_KEY=在这里填写", "login(password=用户输入)",
	"--password 参数用于指定密码", "mysql -p参数会提示输入", "password: パスワードを入力", "password: 비밀번호를 입력하세요", "password: обязательное поле", "password: да",
	"the password is naïve", "the password — a long one — stays", "password: größe,",
}

func TestHarmlessTextSurvives(t *testing.T) {
	for _, text := range harmless {
		assert.Equal(t, text, Text(text))
	}
	all := strings.Join(harmless, "\n")
	assert.Zero(t, testing.AllocsPerRun(5, func() { Text(all) }))
}

func TestTextMayEndAnywhere(t *testing.T) {
	texts := slices.Clone(harmless)
	for _, e := range newMaker().examples() {
		texts = append(texts, e.text)
	}
	for _, text := range texts {
		for end := range len(text) {
			assert.NotPanics(t, func() { Text(text[:end]) }, "%q", text[:end])
		}
	}
}

func FuzzText(f *testing.F) {
	for _, e := range newMaker().examples() {
		f.Add(e.text)
	}
	for _, text := range harmless {
		f.Add(text)
	}
	token := "ghp_" + newMaker().of(base62, 36)
	f.Fuzz(func(t *testing.T, s string) {
		got := Text(s)
		require.Equal(t, got, Text(got))
		require.True(t, got == s || strings.Contains(got, marker))
		require.True(t, utf8.ValidString(got) || !utf8.ValidString(s))
		require.NotContains(t, Text(s+" "+token), token[4:])
	})
}

// BenchmarkRepeatedLiterals shows the worst case: text that is nothing but one rule's literal.
func BenchmarkRepeatedLiterals(b *testing.B) {
	for _, unit := range []string{"sk-", "-eyJ", "password=", "key ", "://", "cookie:a=", "keys are ", "htpasswd -b ", " -p", armour("END", ""), armour("BEGIN", "")} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
