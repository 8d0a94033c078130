package memory

import "strings"

// ContractHeading is the first line of a contract.
const ContractHeading = "## Active Skill Contract"

// Contract is a file of about a dozen lines that must survive a compaction word
// for word, which no summary can promise. The zero value is no contract.
type Contract struct {
	// Path is where the file is, and Text is its bytes.
	Path, Text string
}

// Terms are the fields of a contract.
type Terms struct {
	Skill string `json:"skill"`
	Phase string `json:"phase"`
	// Owner is the id of the session that the contract is for.
	Owner    string `json:"owner"`
	RunDir   string `json:"run_dir"`
	Preserve string `json:"preserve"`
	Next     string `json:"next"`
}

const phaseSeparator = " · phase: "

// String returns the text of a contract with these terms. A line break in a
// field becomes a space, so that no field can pose as another.
func (t Terms) String() string {
	oneLine := strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")
	var b strings.Builder
	b.WriteString(ContractHeading + "\n")
	for _, field := range [][2]string{
		{"skill", t.Skill + phaseSeparator + t.Phase},
		{"owner", t.Owner},
		{"run-dir", t.RunDir},
		{"preserve", t.Preserve},
		{"next", t.Next},
	} {
		if name, value := field[0], field[1]; value != "" {
			b.WriteString("- " + name + ": " + oneLine.Replace(value) + "\n")
		}
	}
	return b.String()
}

// Terms reads the contract's fields. The file may have been written by hand, so
// other lines are passed over, and of a repeated field the first counts.
func (c Contract) Terms() Terms {
	var t Terms
	fields := map[string]*string{
		"- skill": &t.Skill, "- owner": &t.Owner, "- run-dir": &t.RunDir, "- preserve": &t.Preserve, "- next": &t.Next,
	}
	for line := range strings.Lines(c.Text) {
		name, value, _ := strings.Cut(line, ":")
		if field := fields[name]; field != nil {
			*field = strings.TrimSpace(value)
			delete(fields, name)
		}
	}
	t.Skill, t.Phase, _ = strings.Cut(t.Skill, phaseSeparator)
	return t
}
