package config

// Compact is the [compact] table.
type Compact struct {
	SummaryChars int    `toml:"summary_chars"`
	Contract     string `toml:"contract"`
}

func (c Compact) validate() error { return notNegative("compact.summary_chars", c.SummaryChars) }
