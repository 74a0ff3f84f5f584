package backup

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/backup"
	"github.com/aws/aws-sdk-go-v2/service/backup/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type plan struct {
	types.BackupPlansListMember
	Rules        []types.BackupRule
	ScannerRoles []string
}

var plans = kind.ListBy((*backup.Client).ListBackupPlans, &backup.ListBackupPlansInput{}, func(out *backup.ListBackupPlansOutput) []plan {
	ours := val.Where(out.BackupPlansList, func(p types.BackupPlansListMember) bool {
		return p.DeletionDate == nil && !strings.HasPrefix(val.Str(p.BackupPlanName), efsPrefix)
	})
	return val.Map(ours, func(p types.BackupPlansListMember) plan { return plan{BackupPlansListMember: p} })
})

var _ = kind.Register(kind.Spec[plan]{
	Kind:  graph.Kind{Name: "backup-plan", Noun: "backup plan", Indexed: true},
	Known: kind.Known{ARNs: "backup:backup-plan", Terraform: "aws_backup_plan", Stack: "AWS::Backup::BackupPlan"},
	List:  plans,
	Tags:  tags,
	Details: kind.Get((*backup.Client).GetBackupPlan,
		func(p plan) *backup.GetBackupPlanInput {
			return &backup.GetBackupPlanInput{BackupPlanId: p.BackupPlanId}
		},
		func(p *plan, out *backup.GetBackupPlanOutput) {
			settings := val.Of(out.BackupPlan)
			p.Rules = settings.Rules
			p.ScannerRoles = val.Flat(settings.ScanSettings, func(s types.ScanSetting) []string { return val.One(s.ScannerRoleArn) })
		}),
	Describe: func(d *kind.Draft, p plan) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(p.BackupPlanId), val.Str(p.BackupPlanName), val.Str(p.BackupPlanArn), val.Of(p.CreationDate)
		if strings.HasPrefix(d.ID, "orgs/") {
			d.Locked = "the organisation's backup policy makes it"
		}
		// A selection is a part that works, so this applies only to a plan that has none.
		d.Waste("it selects nothing to back up", "a selection may be added later")
		if p.LastExecutionDate != nil {
			d.LastUsed(p.LastExecutionDate, "run")
		}
	},
	Price: kind.Free[plan],
	Links: kind.All(
		kind.Uses(ref.BackupVault, "TargetBackupVaultName", "{a} writes to {b}", func(p plan) []string {
			return val.Flat(p.Rules, func(r types.BackupRule) []string {
				copies := val.Map(r.CopyActions, func(c types.CopyAction) string { return val.Str(c.DestinationBackupVaultArn) })
				return append(copies, val.Strs(r.TargetBackupVaultName, r.TargetLogicallyAirGappedBackupVaultArn)...)
			})
		}),
		kind.RunsUnder("ScannerRoleArn", func(p plan) []string { return p.ScannerRoles }),
	),
	Delete: kind.Do((*backup.Client).DeleteBackupPlan, func(p plan) *backup.DeleteBackupPlanInput {
		return &backup.DeleteBackupPlanInput{BackupPlanId: p.BackupPlanId}
	}),
	Retag: retag,
})

type selection struct {
	types.BackupSelectionsListMember
	Selection types.BackupSelection
}

var _ = kind.Register(kind.Spec[selection]{
	Kind: graph.Kind{Name: "backup-selection", Noun: "backup selection", Attachment: true, Plumbing: true,
		Differs: []string{"CreatorRequestId"}},
	Known: kind.Known{Terraform: "aws_backup_selection", Stack: "AWS::Backup::BackupSelection"},
	List: kind.Each(plans, (*backup.Client).ListBackupSelections,
		func(p plan) *backup.ListBackupSelectionsInput {
			return &backup.ListBackupSelectionsInput{BackupPlanId: p.BackupPlanId}
		},
		func(_ plan, out *backup.ListBackupSelectionsOutput) []selection {
			return val.Map(out.BackupSelectionsList, func(s types.BackupSelectionsListMember) selection {
				return selection{BackupSelectionsListMember: s}
			})
		}),
	Tags: kind.NoTags,
	Details: kind.Get((*backup.Client).GetBackupSelection,
		func(s selection) *backup.GetBackupSelectionInput {
			return &backup.GetBackupSelectionInput{BackupPlanId: s.BackupPlanId, SelectionId: s.SelectionId}
		},
		func(s *selection, out *backup.GetBackupSelectionOutput) { s.Selection = val.Of(out.BackupSelection) }),
	Describe: func(d *kind.Draft, s selection) {
		d.ID, d.Name, d.Created = val.Str(s.SelectionId), val.Str(s.SelectionName), val.Of(s.CreationDate)
		d.Working = "it has resources backed up"
		d.Note("what it selects is no longer backed up by its plan")
	},
	Price: kind.Free[selection],
	Links: kind.All(
		kind.PartOf(ref.BackupPlan, "BackupPlanId", selection.plan),
		kind.Blocks(ref.BackupPlan, "BackupPlanId", "{a} belongs to {b}", selection.plan, kind.Code(refused)),
		kind.RunsUnder("IamRoleArn", func(s selection) []string { return val.Strs(s.IamRoleArn) }),
	),
	// Deleting a selected resource does not harm its backups, so these mentions only warn.
	Mentions: func(s selection) []kind.Text {
		return []kind.Text{{Field: "Resources", Value: strings.Join(s.Selection.Resources, " "), Policy: true}}
	},
	Delete: kind.Do((*backup.Client).DeleteBackupSelection, func(s selection) *backup.DeleteBackupSelectionInput {
		return &backup.DeleteBackupSelectionInput{BackupPlanId: s.BackupPlanId, SelectionId: s.SelectionId}
	}),
	Restore: kind.Restore[selection]{Calls: kind.Make((*backup.Client).CreateBackupSelection,
		func(_ *kind.Job, s selection) *backup.CreateBackupSelectionInput {
			return &backup.CreateBackupSelectionInput{BackupPlanId: s.BackupPlanId, BackupSelection: &s.Selection}
		},
		func(s *selection, out *backup.CreateBackupSelectionOutput) { s.SelectionId = out.SelectionId })},
})

func (s selection) plan() []string { return val.Strs(s.BackupPlanId) }
