package carryover

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// defaultContract is where the contract is kept, from the top of the checkout.
const defaultContract = ".temp/state/skill-contract.md"

// ErrKeepLines refuses a text that could not stay verbatim on one line.
var ErrKeepLines = errors.New("--keep must be one line, since it stays verbatim on the contract's preserve: line")

// Contract is the contract file of one checkout.
type Contract struct{ file }

// ContractAt returns the contract at path, which counts from root. An empty
// path means [defaultContract].
func ContractAt(root, path string) Contract {
	return Contract{fileAt(root, cmp.Or(path, defaultContract))}
}

// Beginning is what holds for every phase of one piece of work.
type Beginning struct {
	Owner string `json:"owner"`
	Keep  string `json:"keep"`
}

// beginning is kept beside the contract, which does not exist until the first phase ends.
func (c Contract) beginning() file { return c.with(".begin") }

// Read returns the contract, which is the zero value if there is none.
func (c Contract) Read() (memory.Contract, error) {
	text, err := c.read()
	if text == "" {
		return memory.Contract{}, err
	}
	return memory.Contract{Path: c.Path(), Text: text}, nil
}

// Begin starts a piece of work. It deletes what an earlier one left behind, and
// reports whether that included a contract.
func (c Contract) Begin(b Beginning) (stale bool, err error) {
	if strings.ContainsAny(b.Keep, "\r\n") {
		return false, ErrKeepLines
	}
	if stale, err = c.Clear(); err != nil || b == (Beginning{}) {
		return stale, err
	}
	return stale, c.beginning().write(string(jsonscan.MustMarshal(b)))
}

// Set rewrites the contract with the given terms and those of its beginning.
func (c Contract) Set(terms memory.Terms) (memory.Contract, error) {
	var b Beginning
	data, err := c.beginning().read()
	if err != nil {
		return memory.Contract{}, err
	}
	if data != "" {
		if err := json.Unmarshal([]byte(data), &b); err != nil {
			return memory.Contract{}, fmt.Errorf("read %s: %w; run mem contract begin again", c.beginning().Path(), err)
		}
	}
	terms.Owner = cmp.Or(terms.Owner, b.Owner)
	switch {
	case strings.Contains(terms.Preserve, b.Keep):
	case terms.Preserve == "":
		terms.Preserve = b.Keep
	default:
		terms.Preserve = b.Keep + "; " + terms.Preserve
	}
	contract := memory.Contract{Path: c.Path(), Text: terms.String()}
	return contract, c.write(contract.Text)
}

// Refresh is like Set, but a term that is not given stays as it is.
func (c Contract) Refresh(terms memory.Terms) (memory.Contract, error) {
	contract, err := c.Read()
	if err != nil || terms == (memory.Terms{}) && contract.Text != "" {
		return contract, err
	}
	old := contract.Terms()
	terms = memory.Terms{
		Skill: cmp.Or(terms.Skill, old.Skill), Phase: cmp.Or(terms.Phase, old.Phase),
		Owner: cmp.Or(terms.Owner, old.Owner), RunDir: cmp.Or(terms.RunDir, old.RunDir),
		Preserve: cmp.Or(terms.Preserve, old.Preserve), Next: cmp.Or(terms.Next, old.Next),
	}
	if terms.Skill == "" || terms.Phase == "" {
		return contract, errors.New("there is no contract to refresh; give --skill, --phase, --preserve and --next")
	}
	return c.Set(terms)
}

// Clear ends the work, and reports whether there was a contract.
func (c Contract) Clear() (bool, error) {
	existed, err := c.remove()
	if err == nil {
		_, err = c.beginning().remove()
	}
	return existed, err
}
