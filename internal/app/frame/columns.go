package frame

// Columns is the top of a table that was not opened, because the user must say what its columns are.
type Columns struct {
	File   string
	Header []string   // A name is empty if the file gives none.
	Rows   [][]string // the first few, each as long as the header
	Flags  string     // that parted the columns so, and must go with any choice
}
