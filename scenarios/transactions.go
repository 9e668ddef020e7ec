package scenarios

import (
	"bytes"
	"slices"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
)

// maxStatements is the most that a scenario may have, in all its groups.
const maxStatements = 1024

// transaction is one of a group's own. A [[group.statement]] is a transaction of one statement.
type transaction struct {
	name string // only for those who read the file
	workload.Transaction
}

// readLoneStatements reads a group's [[group.statement]] tables.
func (s *Scenario) readLoneStatements(g *group, list *tomlfile.Value) error {
	for _, v := range list.List() {
		t := transaction{Transaction: workload.Transaction{Weight: 1}}
		if err := s.readStatement(v, &t, weightReader(&t.Weight)); err != nil {
			return err
		}
		g.transactions = append(g.transactions, t)
	}
	return nil
}

func (s *Scenario) readTransactions(g *group, list *tomlfile.Value) error {
	for _, v := range list.List() {
		t := transaction{Transaction: workload.Transaction{Weight: 1}}
		err := readPart(v, tomlfile.Readers{
			nameReader(&t.name),
			weightReader(&t.Weight),
			{Key: "statement", Read: func(statements *tomlfile.Value) error { return s.readStatements(statements, &t) }},
		})
		if err != nil {
			return err
		}
		if len(t.Queries) == 0 {
			return v.Errorf("this transaction has no statement; add a [[group.transaction.statement]] below it")
		}
		g.transactions = append(g.transactions, t)
	}
	return nil
}

func (s *Scenario) readStatements(list *tomlfile.Value, t *transaction) error {
	for _, v := range list.List() {
		if weight := v.Field("weight"); weight != nil {
			return weight.Errorf("every statement of a transaction runs; move weight up to the transaction, or repeat this one with times")
		}
		if err := s.readStatement(v, t); err != nil {
			return err
		}
	}
	return nil
}

func weightReader(into *float64) tomlfile.Reader {
	return positiveReader("weight", into, workload.MaxWeight)
}

func positiveReader(key string, into *float64, most float64) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) (err error) {
		*into, err = settings.ParsePositive(key, text, most)
		return err
	})
}

func booleanReader(key string, into **bool) tomlfile.Reader {
	return tomlfile.Scalar(key, func(text string) error {
		value, err := settings.ParseBoolean(key, text)
		*into = &value
		return err
	})
}

// readSkew reads a group's zipf.exponent and zipf.permute.
func (g *group) readSkew(v *tomlfile.Value) error {
	if !v.IsMap {
		return v.Errorf("zipf has the parts exponent and permute; write zipf.exponent = 0.99")
	}
	return readPart(v, tomlfile.Readers{
		positiveReader("exponent", &g.zipfExponent, workload.MaxZipfExponent),
		booleanReader("permute", &g.zipfPermute),
	})
}

// runsTransactions reports whether a phase is left for the group's own transactions.
func (g *group) runsTransactions() bool {
	return len(g.transactions) > 0 && slices.ContainsFunc(g.phases, func(p phase) bool { return p.workload == "" })
}

// checkOwnTables finds what is wrong with the relations and statements of a whole file.
func (s *Scenario) checkOwnTables(root *tomlfile.Value) error {
	relations := root.Field("relation")
	switch {
	case relations == nil:
		return nil
	case !slices.ContainsFunc(s.groups, func(g group) bool { return g.runsTransactions() }):
		return relations.Errorf("no statement uses the relations; add a [[group]], and under it a [[group.statement]] with relation and does")
	case len(s.TOML()) > tomlfile.MaxBytes:
		return relations.Errorf("written out in full, as for a link, the scenario would pass the limit of %d kB; "+
			"use fewer statements or shorter names", tomlfile.MaxBytes>>10)
	}
	return nil
}

func (g *group) writeSkew(out *bytes.Buffer) {
	if g.zipfExponent != 0 {
		writeNumber(out, "zipf.exponent", g.zipfExponent)
	}
	if g.zipfPermute != nil {
		writeKey(out, "zipf.permute", *g.zipfPermute)
	}
}

// writeTransactions writes all in one form, since TOML would not keep the order of two lists, and a seed's run depends on it.
func (g *group) writeTransactions(out *bytes.Buffer) {
	areLone := !slices.ContainsFunc(g.transactions, func(t transaction) bool { return len(t.Queries) > 1 || t.name != "" })
	for _, t := range g.transactions {
		if areLone {
			out.WriteString("\n[[group.statement]]\n")
			writeQuery(out, &t.Queries[0])
			writeNumber(out, "weight", t.Weight)
			continue
		}
		out.WriteString("\n[[group.transaction]]\n")
		if t.name != "" {
			writeKey(out, "name", t.name)
		}
		writeNumber(out, "weight", t.Weight)
		for i := range t.Queries {
			out.WriteString("\n[[group.transaction.statement]]\n")
			writeQuery(out, &t.Queries[i])
		}
	}
}
