package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"unsnarl/aws/sim"
)

func (sh *shell) table(text string) [][]string {
	sh.Helper()
	table, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		sh.Fatal(err)
	}
	return table
}

// answer fills in the decisions of an export, by each row's name.
func (sh *shell) answer(export, format string, decisions map[string]string) string {
	var answered strings.Builder
	for line := range strings.Lines(export) {
		for name, decision := range decisions {
			if format == "csv" && strings.Contains(line, ","+name+",") {
				line = strings.TrimSpace(line) + decision + "\n"
			} else if strings.Contains(line, "| "+name+" |") {
				line = strings.TrimSuffix(line, "|\n") + decision + " |\n"
			}
		}
		answered.WriteString(line)
	}
	return sh.write("answers."+format, answered.String())
}

func TestEachCommandTakesTheRowsThatSayItsWord(t *testing.T) {
	for _, format := range []string{"csv", "md"} {
		inDemo(t, func(sh *shell) {
			export := sh.want(0, "decision", "list", "--where", "contact:data-eng", "--activity", "-o", format).out
			file := sh.answer(export, format, nil)
			sh.want(2, "no row says delete in the decision column", "delete", "--ids", file, confirm)
			sh.answer(export, format, map[string]string{"spark-scratch": "delete", "airflow": "soon"})
			sh.want(2, `the decision "soon"`, "delete", "--ids", file, "--allow", "data", confirm)
			if writes := sh.account.Writes(); len(writes) > 0 {
				sh.Fatalf("there were writes: %+v", writes)
			}
			sh.answer(export, format, map[string]string{"spark-scratch": " Delete", "spark-notebook": "PARK", "warehouse-restore-drill": "keep"})
			all := len(sh.listing(0, "list", "--where", "contact:data-eng").Resources)
			if listed := len(sh.listing(0, "list", "--ids", file).Resources); listed != all {
				sh.Errorf("list took %d rows of %d", listed, all)
			}
			scratch := sh.id("spark-scratch")
			sh.want(0, "Plan: 1 resource in 1 step", "plan", "--ids", file, "--allow", "data")
			sh.want(0, "Deleted 1 resource", "delete", "--ids", file, "--allow", "data", confirm)
			sh.want(0, "switch off instance spark-notebook", "park", "--ids", file, confirm)
			sh.want(0, "Kept database warehouse-restore-drill", "keep", "--ids", file, "--reason", "drills")
			if kept := sh.listing(0, "list", "--where", "contact:data-eng is:kept").Resources; len(kept) != 1 {
				sh.Errorf("kept: %+v", kept)
			}
			sh.want(0, "warehouse-restore-drill", "keep", "--ids", file, "--reason", "drills", "--shared", confirm)
			// Its rows have gone now, and --kind must not select in their place.
			again := sh.want(0, "Nothing to delete", "delete", "--ids", file, "--kind", "volume", "--allow", "data,partial", confirm)
			if !strings.Contains(again.err, "Gone already") || !strings.Contains(again.err, scratch) {
				sh.Errorf("it said: %s", again.err)
			}
		})
	}
}

func TestAPlanHoldsBackWhatAnotherRowWants(t *testing.T) {
	inDemo(t, func(sh *shell) {
		vpc := sh.account.VPC(nil)
		subnet := sh.account.Subnet(vpc, nil)
		server := sh.account.Instance(subnet, nil)
		disk := ""
		for _, r := range sh.listing(0, "list", server, "--subtree").Resources {
			if r.Kind == "volume" {
				disk = r.ID
			}
		}
		rows := func(first, second, word string) string {
			return sh.write("a.csv", fmt.Sprintf("id,decision\n%s,delete\n%s,%s\n", first, second, word))
		}
		const everything = "--allow=data,breakage,foreign,unprotect,partial"
		sh.want(3, "the decision on line 3 of a.csv is keep", "delete", "--ids", rows(server, disk, "keep"), everything, confirm)
		sh.want(3, "the decision on line 3 of a.csv is park", "delete", "--ids", rows(subnet, server, "park"), "--subtree", everything, confirm)
		sh.want(3, "it belongs to instance", "delete", "--ids", rows(disk, server, "keep"), everything, confirm)
		sh.want(2, "leave only one", "delete", "--ids", rows(server, server, "keep"), everything, confirm)
		if writes := sh.account.Writes(); len(writes) > 0 {
			sh.Errorf("there were writes: %+v", writes)
		}
		function := sh.listing(0, "list", "--kind", "lambda-function").Resources[0]
		logs := "/aws/lambda/" + function.Name
		for word, swept := range map[string]bool{"": true, "keep": false} {
			plan := sh.want(0, "", "plan", "--ids", rows(function.ARN, logs, word), "--sweep", everything, "-o", "csv").out
			if strings.Contains(plan, "\n"+logs) != swept {
				sh.Errorf("with %q for its log group, the plan is:\n%s", word, plan)
			}
			plan = sh.want(0, "", "plan", "--ids", "a.csv", "--with-used", everything, "-o", "csv").out
			if !swept && strings.Contains(plan, "\n"+logs) {
				sh.Errorf("--with-used took a log group that is to be kept:\n%s", plan)
			}
		}
	})
}

func TestARowThatCouldNotBeLookedForHasNotGone(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.stdin = "id,region\nvol-0aa11bb22cc33dd01,eu-west-1\n"
		sh.want(0, "(eu-west-1 and us-east-1): 1 row", "list", "--ids", "-")
		sh.want(0, "", "scan", "--out", "here.json")
		sh.want(3, "the region was not scanned", "list", "--ids", "-", "--from", "here.json")
		sh.account.Deny("ec2:DescribeVolumes")
		for _, command := range [][]string{{"why"}, {"plan"}, {"delete", confirm}, {"park", confirm}, {"keep"}} {
			if r := sh.want(3, "may still exist", append(command, "--ids", "-")...); strings.Contains(r.err, "Gone") {
				sh.Errorf("%s said: %s", command[0], r.err)
			}
		}
		sh.stdin = "id,account\n" + sh.account.Address(nil) + ",123456789012\nlogs,210987654321\n"
		sh.want(2, "line 3: logs is of account", "delete", "--ids", "-", confirm)
		if writes := sh.account.Writes(); len(writes) > 0 {
			sh.Errorf("there were writes: %+v", writes)
		}
	})
}

func TestAnExportLeadsWithWhatThereIsToDecide(t *testing.T) {
	inDemo(t, func(sh *shell) {
		lapsed := sh.account.Volume("", 4000, sim.Tags{"Team": "data-eng", "unsnarl:keep": "audit", "unsnarl:keep-until": "1999-01-01"})
		team := []string{"list", "--where", "contact:data-eng", "--activity", "-o", "csv"}
		table := sh.table(sh.want(0, "", team...).out)
		var first []string
		for _, row := range table[1:6] {
			first = append(first, row[1])
		}
		want := []string{"spark-notebook", "", "warehouse-restore-drill", "spark-scratch", "warehouse"}
		if !slices.Equal(first, want) || table[2][0] != lapsed {
			sh.Errorf("it starts with %q", first)
		}
		if dearest := sh.table(sh.want(0, "", append(team, "--sort", "cost")...).out)[1][1]; dearest != "warehouse" {
			sh.Errorf("by cost it starts with %s", dearest)
		}
		sh.want(0, ",facts,created,arn,console,decision\n", team...)
		sh.want(0, ",facts,created,plan,arn,console,decision\n", "plan", "old-bastion", "-o", "csv")
	})
}

func TestEachContactGetsAFileOfItsOwn(t *testing.T) {
	inDemo(t, func(sh *shell) {
		long := strings.Repeat("é", 120)
		contacts := []string{"../../up", "NUL", "no-contact", "a.b.c@example.com", "???", "!!!", long + "1", long + "2", "研究", "a\x1b[2J"}
		for i, contact := range contacts {
			sh.account.Volume("", 1, sim.Tags{"Team": contact, "Name": strconv.Itoa(i), "odd": "yes"})
		}
		sh.account.Volume("", 1, sim.Tags{"odd": "yes"})
		command := []string{"list", "--tag", "odd", "--by-contact", "teams"}
		taken := sh.write(filepath.Join("teams", "contact-nul.csv"), "their answers")
		sh.want(2, "exists already", command...)
		if files, _ := os.ReadDir("teams"); len(files) != 1 || sh.read(taken) != "their answers" || os.Remove(taken) != nil {
			sh.Fatalf("a refused export left %v", files)
		}
		sh.want(0, "no-contact.csv  no contact: 1 resource", command...)
		files, _ := filepath.Glob("teams/*contact*.csv")
		for _, file := range files {
			if rows := sh.table(sh.read(file)); len(rows) != 2 {
				sh.Errorf("%s has %q", file, rows)
			}
		}
		if len(files) != len(contacts)+1 {
			sh.Errorf("it wrote %q", files)
		}
		sh.want(0, "contact-data-eng.md", "list", "--by-contact", "teams", "-o", "md")
		if page := sh.read("teams/contact-data-eng.md"); !strings.Contains(page, "## To decide") || !strings.Contains(page, "| idle: no conn") {
			sh.Errorf("the page is:\n%s", page)
		}
	})
}

func TestADiffInMarkdown(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "", "scan", "--out", "monday.json")
		sh.account.Remove(sh.id("jenkins-home"))
		sh.account.Volume("", 10, sim.Tags{"Name": "small"})
		sh.account.Volume("", 900, sim.Tags{"Name": "@all [big](x)"})
		message := sh.want(0, "## Gone: 1 resource, \\$40/mo\n\n- volume jenkins-home", "diff", "monday.json", "-o", "md").out
		if !strings.Contains(message, "## New: 2 resources, \\$73/mo\n\n- [volume \\@all \\[big\\](x)") {
			sh.Errorf("the message is:\n%s", message)
		}
	})
}
