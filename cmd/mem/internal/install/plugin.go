package install

import (
	"errors"

	"github.com/mem-engine/mem/internal/host"
)

func (p *Plan) addPlugin(data []byte) ([]byte, error) {
	if len(data) > 0 && host.PluginCommand(data) == nil {
		return nil, errors.New("it is not mem's plugin; give it another name")
	}
	return p.host.PluginFile(append([]string{p.program.Command}, p.program.Flags...)), nil
}

func removePlugin(data []byte) ([]byte, error) {
	if host.PluginCommand(data) == nil {
		return data, nil
	}
	return nil, nil
}
