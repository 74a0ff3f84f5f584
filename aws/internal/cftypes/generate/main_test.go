package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unsnarl/aws/internal/cftypes"
)

// generated returns the table of some schemas, as it is read back.
func generated(t *testing.T, schemas ...string) map[string]*cftypes.Type {
	t.Helper()
	folder := t.TempDir()
	for i, schema := range schemas {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".json")), []byte(schema), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	read, err := readSchemas(folder)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*cftypes.Type{}
	for _, row := range cftypes.Parse(tableOf(read)) {
		byName[row.Name] = row
	}
	return byName
}

func TestWhatAPropertyCanName(t *testing.T) {
	const sibling = `{"typeName": "AWS::Mill::Instance"}`
	for property, want := range map[string]string{
		`"Guard": {"type": "string", "relationshipRef": {"typeName": "AWS::EC2::SecurityGroup"}}`: "security-group",
		`"Place": {"type": "string", "format": "AWS::EC2::Subnet.Id"}`:                            "subnet",
		`"Disk": {"type": "string", "pattern": "^vol-[0-9a-f]+$"}`:                                "volume",
		`"Alerts": {"type": "string", "pattern": "^arn:aws:sqs:.*"}`:                              "sqs-queue",
		`"Location": {"type": "string", "description": "The S3 bucket that holds the output."}`:   "s3-bucket",
		`"ExecutionRoleArn": {"type": "string"}`:                                                  "iam-role",
		`"PlacementGroupName": {"type": "string"}`:                                                "placement-group",
		`"Network": {"$ref": "#/definitions/Network"}`:                                            "subnet",
		`"LaunchTemplate": {"properties": {"Id": {"type": "string"}}}`:                            "launch-template",
		`"ClusterName": {"type": "string"}`:                                                       "",
		`"InstanceId": {"type": "string"}`:                                                        "",
		`"Role": {"type": "string", "enum": ["reader", "writer"]}`:                                "",
		`"SubnetCount": {"type": "integer"}`:                                                      "",
	} {
		got := generated(t, sibling, `{"typeName": "AWS::Mill::Wheel", "properties": {`+property+`}, "definitions": {"Network": {"properties": {
			"SubnetIds": {"type": "array", "items": {"type": "string"}}, "Inner": {"$ref": "#/definitions/Network"}}}}}`)
		if kinds := strings.Join(got["AWS::Mill::Wheel"].CanName, " "); kinds != want {
			t.Errorf("%s can name %q, want %q", property, kinds, want)
		}
	}
}

func TestASettingIsNoUserOfItsWhole(t *testing.T) {
	got := generated(t,
		`{"typeName": "AWS::S3::BucketPolicy", "primaryIdentifier": ["/properties/Bucket"],
			"properties": {"Bucket": {"type": "string"}, "PrincipalArn": {"type": "string"}}}`,
		`{"typeName": "AWS::Logs::Forwarder", "primaryIdentifier": ["/properties/LogGroupName", "/properties/Name"],
			"properties": {"LogGroupName": {"type": "string"}, "Name": {"type": "string"}, "RoleArn": {"type": "string"}}}`,
		`{"typeName": "AWS::Mill::Export", "primaryIdentifier": ["/properties/Bucket"], "writeOnlyProperties": ["/properties/Seal"],
			"properties": {"Bucket": {"type": "string"}, "Seal": {"properties": {"KmsKeyId": {"type": "string"}}}}}`)
	for name, want := range map[string]string{
		"AWS::S3::BucketPolicy": "{Bucket s3-bucket} [] []",
		"AWS::Logs::Forwarder":  "{LogGroupName log-group} [iam-role] []",
		"AWS::Mill::Export":     "{ } [kms-key s3-bucket] [kms-key]",
	} {
		if row := fmt.Sprint(got[name].SettingOf, got[name].Uses(), got[name].Hides); row != want {
			t.Errorf("%s has the whole, the uses and the hidden kinds %s, want %s", name, row, want)
		}
	}
}

func TestHowATypeIsListed(t *testing.T) {
	needing := func(noun, property string) string {
		return fmt.Sprintf(`{"typeName": "AWS::Mill::%s", "handlers": {"list": {"handlerSchema": {"required": [%q]}}}}`, noun, property)
	}
	got := generated(t, needing("Spoke", "WheelId"), needing("Sack", "AwsAccountId"),
		`{"typeName": "AWS::Mill::Dam", "handlers": {"read": {}}}`,
		`{"typeName": "AWS::Mill::Rim", "primaryIdentifier": ["/properties/Id", "/properties/WheelId"], "handlers": {"list": {}}}`,
		`{"typeName": "AWS::Mill::Wheel", "properties": {"Id": {"type": "string"}}, "handlers": {"list": {}, "read": {}, "delete": {}}}`)
	for noun, want := range map[string]string{
		"Wheel": "true true true { [] false}", "Spoke": "true false false {AWS::Mill::Wheel [{WheelId Id}] false}",
		"Rim":  "true false false {AWS::Mill::Wheel [{WheelId Id}] true}",
		"Sack": "false false false { [] false}", "Dam": "false true false { [] false}",
	} {
		row := got["AWS::Mill::"+noun]
		if how := fmt.Sprint(row.Lists, row.Gets, row.Deletes, row.Parent); how != want {
			t.Errorf("a %s is listed, read and deleted, with its parent: %s, want %s", noun, how, want)
		}
	}
}

func TestReadsHaveNoWildcardNoWriteAndNoSecret(t *testing.T) {
	row := generated(t, `{"typeName": "AWS::WaterMill::Wheel", "handlers": {
		"list": {"permissions": ["Mill:List*", "iam:PassRole"]},
		"read": {"permissions": ["mill:getWheel", "kms:Decrypt", "kms:DescribeKey", "s3:GetObject", "ssm:GetParameters",
			"secretsmanager:GetSecretValue", "apigateway:GET"]},
		"delete": {"permissions": ["mill:DeleteWheel", "mill:ListWheels", "mill:GetStone"]}}}`)["AWS::WaterMill::Wheel"]
	if got, want := fmt.Sprint(row.IAM, " ", row.Reads), "mill [kms:DescribeKey mill:GetWheel mill:ListWheels]"; got != want {
		t.Errorf("the prefix and the reads are %s, want %s", got, want)
	}
}

func TestAFolderWithoutSchemasIsAnError(t *testing.T) {
	folder := t.TempDir()
	if _, err := readSchemas(folder); err == nil {
		t.Error("an empty folder makes a table")
	}
	if err := os.WriteFile(filepath.Join(folder, "torn.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := readSchemas(folder); err == nil || !strings.Contains(err.Error(), "torn.json") {
		t.Errorf("the error does not name the file: %v", err)
	}
}

func TestADeleteIsGrantedNothingThatWidensRights(t *testing.T) {
	var s schema
	err := json.Unmarshal([]byte(`{"typeName": "AWS::Kendra::Index", "handlers": {"delete": {"permissions": ["kendra:DeleteIndex", "kendra:*",
		"iam:PassRole", "iam:DeleteRole", "iam:GetRole", "s3:PutBucketPolicy", "s3:GetObject", "ec2:DeleteNetworkInterface"]}}}`), &s)
	if got := deletesOf([]*schema{&s}); err != nil || !strings.HasSuffix(got, "Index\tec2:DeleteNetworkInterface iam:GetRole DeleteIndex\n") {
		t.Errorf("the table is %q: %v", got, err)
	}
}
