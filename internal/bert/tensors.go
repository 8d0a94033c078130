package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/mem-engine/mem/internal/disk"
)

// tensorFile is a safetensors file: the length of a header in eight bytes, the
// header in JSON, and then the values of the tensors that it describes.
type tensorFile struct {
	path    string
	mapping *disk.Mapping
	header  map[string]tensorInfo
	values  []byte
}

type tensorInfo struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func mapTensors(path string) (*tensorFile, error) {
	mapping, err := disk.Map(path)
	if err != nil {
		return nil, err
	}
	f, data := &tensorFile{path: path, mapping: mapping}, mapping.Bytes
	if len(data) >= 8 && binary.LittleEndian.Uint64(data) <= uint64(len(data)-8) {
		end := 8 + binary.LittleEndian.Uint64(data)
		if f.values = data[end:]; json.Unmarshal(data[8:end], &f.header) == nil {
			return f, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("%s is damaged: it has no header", path), f.close())
}

func (f *tensorFile) close() error { return f.mapping.Close() }

// tensor returns a tensor's values, in place.
func (f *tensorFile) tensor(name string, shape []int) ([]float32, error) {
	info, ok := f.header[name]
	if !ok || info.Type != "F32" || !slices.Equal(info.Shape, shape) {
		return nil, fmt.Errorf("%s has no %s of 32-bit numbers in the shape %v", f.path, name, shape)
	}
	count := 1
	for _, size := range shape {
		count *= min(size, len(f.values))
	}
	start, end := info.Offsets[0], info.Offsets[1]
	if start < 0 || start >= end || end > len(f.values) || (end-start)/4 != count {
		return nil, fmt.Errorf("%s is damaged or cut short: it lacks the values of %s", f.path, name)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&f.values[start])), count), nil
}
