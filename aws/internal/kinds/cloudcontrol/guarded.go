package cloudcontrol

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
)

// guarded has the services and the types that are shown and never deleted, by what they are for.
var guarded = []struct {
	what  string
	names []string
}{
	{"the organisation", strings.Fields(`Account ControlTower MPA Organizations RAM CloudFormation::StackSet
		ServiceCatalog::AcceptedPortfolioShare SSMQuickSetup`)},
	{"identity and access", strings.Fields(`IAM IdentityStore RolesAnywhere SSO LakeFormation EKS::AccessEntry S3::AccessGrant
		S3::AccessGrantsInstance S3::AccessGrantsLocation`)},
	{"billing", strings.Fields(`BCM BCMDataExports BcmPricingCalculator Billing BillingConductor Budgets CE CUR Invoicing LicenseManager
		Braket::SpendingLimit`)},
	{"security", strings.Fields(`AccessAnalyzer AuditManager CloudTrail Config Detective FMS GuardDuty Inspector InspectorV2 Macie Rbin
		SecurityHub SecurityLake Shield Backup::Framework Backup::LegalHold Backup::LogicallyAirGappedBackupVault CloudFormation::GuardHook
		CloudFormation::LambdaHook Bedrock::EnforcedGuardrailConfiguration ECR::RegistryPolicy ECR::RegistryScanningConfiguration
		ECR::SigningConfiguration IoT::EncryptionConfiguration IoT::ScheduledAudit IoT::SecurityProfile Route53::KeySigningKey`)},
}

// guardedNoun matches the same sort of type in any service, including one that is newer than the list.
var guardedNoun = regexp.MustCompile(`PublicAccess|DNSSEC|VaultLock|EncryptionControl|^Hook|^Organization|^Account[A-Z]|DelegatedAdmin`)

// WhyNeverDeleted says why no consent allows deleting a type's resources, or returns "".
func WhyNeverDeleted(t *cftypes.Type) string {
	for _, group := range guarded {
		if slices.Contains(group.names, t.Service()) || slices.Contains(group.names, t.Service()+"::"+t.Noun()) {
			return "its type is a control of " + group.what + ", which unsnarl shows and never deletes"
		}
	}
	// A type whose identifier is the account has one resource, which is a setting of the whole account.
	if guardedNoun.MatchString(t.Noun()) || len(t.Identifier) > 0 && t.Identifier[0] == "AccountId" && len(t.Identifier) == 1 {
		return "its type is a control of the whole account, which unsnarl shows and never deletes"
	}
	return ""
}

var (
	protectionProperty = regexp.MustCompile(`(?i)(delet(e|ion)|terminat(e|ion))_?protect|DisableApiTermination`)
	switchedOff        = regexp.MustCompile(`(?i)^(|false|0|off|none|no|disabled?|inactive|unprotected|bypass|account_default)$`)
)

// protectionIn returns the name of a property for deletion protection that is not plainly off, or "".
func protectionIn(properties map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !fieldName.MatchString(name) || tagProperty.MatchString(name) {
			continue
		}
		if protectionProperty.MatchString(name) && isOn(properties[name]) {
			return name
		}
		if inner, _ := properties[name].(map[string]any); protectionIn(inner) != "" {
			return protectionIn(inner)
		}
	}
	return ""
}

func isOn(value any) bool {
	if fields, isObject := value.(map[string]any); isObject {
		return slices.ContainsFunc(slices.Collect(maps.Values(fields)), isOn)
	}
	text, isScalar := scalar(value)
	return !isScalar || !switchedOff.MatchString(text)
}
