package main

import (
	"fmt"

	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/table"
)

type policyCommand struct {
	Policy string `arg:"" help:"A policy's name, or a policy file."`
	Line   bool   `help:"Print it on one line, which goes wherever a name does, in a link too." xor:"form"`
	Rules  bool   `help:"Print its rules in words." xor:"form"`
}

func (*policyCommand) Help() string {
	return "Example:\n\n  viz policy in-place > mine.toml"
}

func (cmd *policyCommand) Run(c *console) error {
	texts, err := policy.Load([]string{cmd.Policy}, ".")
	if err != nil {
		return err
	}
	switch p := policy.Named(texts[0]); {
	case cmd.Rules:
		_, err = fmt.Fprintln(c.out, table.Wrap(p.Rules()))
	case cmd.Line:
		_, err = fmt.Fprintln(c.out, p.Text)
	case p.Engine == nil:
		return badinput.Errorf("%s is a textbook policy, which is code and has no file; add --rules, or start from one such as in-place", p.Name)
	default:
		_, err = c.out.Write(policy.File(p.Engine))
	}
	return err
}
