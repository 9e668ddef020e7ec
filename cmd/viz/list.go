package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/experiment/claims"
	"github.com/coolclock/coolclock/internal/experiment/study"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/race"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/scenarios"
)

type listCommand struct {
	Section string `arg:"" optional:"" help:"Only this part of the list, such as settings."`
	formatFlag
}

func (*listCommand) Help() string { return "Example:\n\n  viz list settings" }

type entry struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Default string `json:"default,omitempty"`
	Range   string `json:"range,omitempty"`
}

type section struct {
	name    string
	entries []entry
}

func catalogue() ([]section, error) {
	var builtins, lessons, policies, workloads, machines, all []entry
	for _, name := range scenarios.Names() {
		sc, err := scenarios.Builtin(name)
		if err != nil {
			return nil, err
		}
		builtins = append(builtins, entry{Name: name, Summary: sc.Title})
	}
	for _, name := range scenarios.LessonNames() {
		l, err := scenarios.BuiltinLesson(name)
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, entry{Name: name, Summary: l.Title})
	}
	for _, p := range slices.Concat(policy.All(), policy.Examples()) {
		policies = append(policies, entry{Name: p.Name, Summary: p.Summary})
	}
	for _, kind := range workload.Kinds() {
		workloads = append(workloads, entry{Name: string(kind), Summary: kind.Summary()})
	}
	for _, name := range scenarios.MachineNames() {
		profile, err := scenarios.LoadMachine(name)
		if err != nil {
			return nil, err
		}
		machines = append(machines, entry{Name: name, Summary: profile.Title})
	}
	for _, s := range settings.All() {
		all = append(all, entry{s.Name, s.Help, s.Default, s.Range})
	}
	published, err := claims.All()
	var experiments, races, questions []entry
	for _, q := range study.Questions {
		questions = append(questions, entry{Name: q.Name, Summary: q.Title})
	}
	for _, c := range published {
		experiments = append(experiments, entry{Name: c.Name, Summary: c.Title})
	}
	for _, r := range race.Builtin {
		races = append(races, entry{Name: r.Name, Summary: r.Text})
	}
	return []section{
		{"scenarios", builtins}, {"lessons", lessons}, {"policies", policies},
		{"workloads", workloads}, {"machines", machines}, {"claims", experiments}, {"races", races}, {"questions", questions}, {"settings", all},
	}, err
}

func (cmd *listCommand) Run(c *console) error {
	if err := cmd.check(); err != nil {
		return err
	}
	sections, err := catalogue()
	if err != nil {
		return err
	}
	if cmd.Section != "" {
		var names []string
		for _, s := range sections {
			names = append(names, s.name)
		}
		if err := badinput.OneOf("section", cmd.Section, names); err != nil {
			return err
		}
		sections = slices.DeleteFunc(sections, func(s section) bool { return s.name != cmd.Section })
	}

	switch cmd.Format {
	case report.JSON:
		byName := map[string][]entry{}
		for _, s := range sections {
			byName[s.name] = s.entries
		}
		return report.PrintJSON(c.out, byName)
	case report.CSV:
		records := [][]string{{"section", "name", "summary", "default", "range"}}
		for _, s := range sections {
			for _, e := range s.entries {
				records = append(records, []string{s.name, e.Name, e.Summary, e.Default, e.Range})
			}
		}
		return csv.NewWriter(c.out).WriteAll(records)
	default:
		return printSections(c.out, sections)
	}
}

func printSections(w io.Writer, sections []section) error {
	var parts []string
	for _, s := range sections {
		text := strings.ToUpper(s.name[:1]) + s.name[1:] + "\n"
		var rows [][]string
		for _, e := range s.entries {
			if e.Range == "" {
				rows = append(rows, []string{"  " + e.Name, e.Summary})
			} else {
				text += fmt.Sprintf("  %s = %s\n%s%s", e.Name, cmp.Or(e.Default, `""`), indented(e.Summary), indented("Takes "+e.Range+"."))
			}
		}
		if rows != nil {
			text += table.List(rows) + "\n"
		}
		parts = append(parts, text)
	}
	_, err := fmt.Fprint(w, strings.Join(parts, "\n"))
	return err
}

// indented wraps text for an 80-column terminal.
func indented(text string) string {
	const margin, width = "     ", 79
	lines, line := "", margin
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) >= width {
			lines, line = lines+line+"\n", margin
		}
		line += " " + word
	}
	return lines + line + "\n"
}
