package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/testenv"
)

// otherModule is a program that can see only what the library exports.
const otherModule = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/coolclock/coolclock/scenarios"
	"github.com/coolclock/coolclock/scenarios/run"
)

func main() {
	sc, err := scenarios.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	results, err := run.Scenario(context.Background(), sc, run.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}
`

func TestAnotherModuleGetsWhatVizRunGives(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":    "module example.com/other\n\ngo 1.26.0\n",
		"go.work":   fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", testenv.Root()),
		"main.go":   otherModule,
		"mine.toml": "policy = ['stock', 'cooling']\nworkload = 'tpcb'\nbuffers = 256\naccesses = 5000\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	scenario := filepath.Join(dir, "mine.toml")
	var stderr strings.Builder
	program := exec.Command("go", "run", ".", scenario)
	program.Dir, program.Stderr = dir, &stderr
	program.Env = append(os.Environ(), "GOWORK="+filepath.Join(dir, "go.work"))
	out, err := program.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}

	var got []report.Result
	if err := json.Unmarshal(out, &got); err != nil {
		t.Fatal(err)
	}
	want := results(t, "run", scenario)
	for i := range want {
		want[i].Version = ""
	}
	if !reflect.DeepEqual(got, want) || string(got[0].Settings["warmup"]) == `"auto"` {
		t.Errorf("the library gave\n%+v\nand viz run gave\n%+v", got, want)
	}
}
