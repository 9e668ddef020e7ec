package main

type windowCommand struct{}
type webCommand struct{}
