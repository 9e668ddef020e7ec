// Package e2e tests the app from outside: in a real browser, and in a real window.
package e2e
