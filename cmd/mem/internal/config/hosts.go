package config

// Context is the [context] table.
type Context struct {
	Bytes int `toml:"bytes"`
}

func (c Context) validate() error { return notNegative("context.bytes", c.Bytes) }

// Hooks is the [hooks] table.
type Hooks struct{}

func (h Hooks) validate() error { return nil }
