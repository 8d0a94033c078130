package levels

import "github.com/mem-engine/mem/memory"

// exclusion returns the test for the entries that are kept out of every run and
// out of all that is shown. It is nil when there are none.
func (p *Project) exclusion() (func(memory.Entry) bool, error) {
	return nil, nil
}
