//go:build moto

package moto

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
)

// deletedOnMoto holds the kinds that some test has deleted.
var deletedOnMoto sync.Map

func TestMain(m *testing.M) {
	code, err := runAll(m)
	if err != nil {
		fmt.Println(err)
		code = 1
	}
	os.Exit(code)
}

// runAll runs the tests. If none was left out, it checks that the fixtures say truly which kinds are deleted on moto.
func runAll(m *testing.M) (int, error) {
	flag.Parse()
	if *awsCLI != "" {
		// Version 1 sends some calls to AWS although it is given another endpoint.
		version, err := exec.Command(*awsCLI, "--version").Output()
		if !bytes.HasPrefix(version, []byte("aws-cli/2.")) {
			return 0, errors.Join(fmt.Errorf("%s is not version 2 of the AWS CLI", *awsCLI), err)
		}
	}
	for range cap(idle) {
		s := &server{}
		defer s.stop()
		idle <- s
	}
	code := m.Run()
	if code != 0 || flag.Lookup("test.run").Value.String()+flag.Lookup("test.skip").Value.String() != "" {
		return code, nil
	}
	fixtures, err := LoadFixtures()
	for _, k := range aws.Kinds() {
		_, deleted := deletedOnMoto.Load(k.Name)
		if deleted != fixtures[k.Name].Moto {
			fmt.Printf("FAIL: a test deletes a %s on moto: %t; its fixture says moto: %t\n", k.Name, deleted, !deleted)
			code = 1
		}
	}
	return code, err
}
