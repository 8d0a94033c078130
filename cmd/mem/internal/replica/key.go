package replica

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"filippo.io/age"

	"github.com/mem-engine/mem/internal/disk"
)

// Key encrypts a folder's files. Every machine has a copy of its file, which is an identity of age.
type Key struct {
	file       string
	identities []age.Identity
	recipient  age.Recipient
}

// NewKey writes a new key to a file, which must not exist.
func NewKey(path string) error {
	identity, err := age.GenerateX25519Identity()
	if err == nil {
		err = disk.MkdirAll(filepath.Dir(path))
	}
	if err == nil {
		err = create(path, []byte("# The key of `mem sync`. Keep it secret.\n"+identity.String()+"\n"))
	}
	if err != nil {
		return fmt.Errorf("make a key: %w", err)
	}
	return nil
}

// LoadKey reads a key's file. The first identity in it is the one that encrypts.
func LoadKey(path string) (*Key, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the sync key: %w", err)
	}
	defer f.Close()
	key := &Key{file: path}
	// The parser's error can quote the file, which is secret.
	if key.identities, err = age.ParseIdentities(f); err == nil {
		switch identity := key.identities[0].(type) {
		case *age.X25519Identity:
			key.recipient = identity.Recipient()
		case *age.HybridIdentity:
			key.recipient = identity.Recipient()
		}
	}
	if key.recipient == nil {
		return nil, fmt.Errorf("%s holds no key; `mem sync --new-key FILE` makes one, as does age-keygen", path)
	}
	return key, nil
}

func (k *Key) encrypt(plain []byte) ([]byte, error) {
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, k.recipient)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(plain)
	err = errors.Join(err, w.Close())
	return sealed.Bytes(), err
}

func (k *Key) decrypt(sealed []byte) ([]byte, error) {
	r, err := age.Decrypt(bytes.NewReader(sealed), k.identities...)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
