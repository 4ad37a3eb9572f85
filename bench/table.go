//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// heading prints what was measured on what, and a table's head.
func (b *bench) heading(method string, columns ...string) {
	b.run("evolve --version")
	if b.err != nil {
		return
	}
	fmt.Printf("%s; %s; %s. Synthetic input; median of %d rounds; peak memory is resident size. %s\n\n",
		strings.TrimSpace(string(b.read("stdout"))), runtime.Version(), hardware(), b.rounds, method)
	b.print(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

// print prints a table's row, unless its figures are spoilt.
func (b *bench) print(cells ...string) {
	if b.err == nil {
		fmt.Println("|", strings.Join(cells, " | "), "|")
	}
}

func hardware() string {
	text := fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if model := procField("cpuinfo", "model name"); model != "" {
		text += " of " + model
	}
	var kB int
	if _, err := fmt.Sscan(procField("meminfo", "MemTotal"), &kB); err == nil {
		text += fmt.Sprintf(", %.0f GiB", float64(kB)/(1<<20))
	}
	return text
}

// procField returns "" where there is no /proc.
func procField(file, name string) string {
	text, _ := os.ReadFile("/proc/" + file)
	_, rest, _ := strings.Cut(string(text), name)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Trim(line, " \t:")
}

func count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func rate(n int, s sample) string { return count(int(float64(n)/s.seconds/100+0.5)*100) + "/s" }

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.1f ms", seconds*1000)
	}
	return fmt.Sprintf("%.2f s", seconds)
}

func megabytes(bytes float64) string { return count(int(bytes/1e6+0.5)) + " MB" }

func ratio(r float64) string { return fmt.Sprintf("%.2fx", r) }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func spent(s sample) string {
	if s.memory == 0 {
		return duration(s.seconds)
	}
	return duration(s.seconds) + ", " + megabytes(s.memory)
}
