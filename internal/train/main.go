// Train fits the scorer of package prose and the judges of package ledger, and writes
// their weights where those packages embed them. Run it at the top of the repository:
//
//	go run ./internal/train DATA PUBLIC
//
// DATA holds projects and their labels, and PUBLIC the transcripts that
// scripts/training-data.sh fetches; docs/scorer.md has their layout. The same data gives
// the same bytes on every machine.
//
// With -folds FOLDER it leaves the repository alone, and trains once for each of four
// groups of projects, without that group. `go build -overlay FOLDER/N/overlay.json` then
// makes a mem that has never seen the projects named in FOLDER/N/projects.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
)

// Where the weights are, from the top of the repository.
const (
	scorerFile = "internal/prose/scorer.bin"
	judgesFile = "internal/ledger/judges.bin"
	sumFile    = "internal/train/signs.sum"
)

func main() {
	foldsFolder := flag.String("folds", "", "write held-out weights to this `folder` instead")
	if flag.Parse(); flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/train [-folds FOLDER] DATA PUBLIC")
		os.Exit(2)
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1), *foldsFolder); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, data, publicFolder, foldsFolder string) error {
	if _, err := os.Stat(scorerFile); err != nil {
		return fmt.Errorf("run this at the top of the repository: %w", err)
	}
	projects, err := loadProjects(ctx, data)
	if err != nil {
		return err
	}
	public, err := loadPublic(ctx, publicFolder)
	if err != nil {
		return err
	}
	all := slices.Concat(projects, public)
	examples, err := loadExamples()
	if err != nil {
		return err
	}
	if foldsFolder == "" {
		scorer, judges := fit(all, examples)
		return errors.Join(save(scorer, judges, scorerFile, judgesFile), os.WriteFile(sumFile, []byte(signsSum(projects, scorer)), 0o644))
	}
	for n, fold := range folds(all) {
		scorer, judges := fit(lists.Without(all, fold), examples)
		if err := saveFold(filepath.Join(foldsFolder, strconv.Itoa(n+1)), scorer, judges, fold); err != nil {
			return err
		}
	}
	return nil
}

func save(scorer prose.Scorer, judges *ledger.Judges, scorerPath, judgesPath string) error {
	encoded, err := binary.Append(nil, binary.LittleEndian, judges)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(scorerPath, []byte(scorer), 0o644), os.WriteFile(judgesPath, encoded, 0o644))
}

// saveFold writes weights, the overlay that builds them in, and the names of the projects that they have not seen.
func saveFold(folder string, scorer prose.Scorer, judges *ledger.Judges, unseen []*project) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	files := map[string]string{scorerFile: filepath.Join(folder, "scorer.bin"), judgesFile: filepath.Join(folder, "judges.bin")}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{files})
	if err != nil {
		return err
	}
	var names strings.Builder
	for _, p := range unseen {
		fmt.Fprintln(&names, p.name)
	}
	return errors.Join(
		save(scorer, judges, files[scorerFile], files[judgesFile]),
		os.WriteFile(filepath.Join(folder, "overlay.json"), overlay, 0o644),
		os.WriteFile(filepath.Join(folder, "projects"), []byte(names.String()), 0o644),
	)
}
