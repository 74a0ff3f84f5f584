package sagemaker

import (
	"cmp"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type notebook = sagemaker.DescribeNotebookInstanceOutput

const priceNotebookGiB = 0.14

var notebookNames = kind.List[types.NotebookInstanceSummary]((*sagemaker.Client).ListNotebookInstances,
	&sagemaker.ListNotebookInstancesInput{MaxResults: new(int32(100))})

var _ = kind.Register(kind.Spec[notebook]{
	Kind: graph.Kind{Name: "sagemaker-notebook", Noun: "notebook instance", Live: true, Indexed: true, Wait: 3 * time.Minute,
		Deadline: 30 * time.Minute},
	Known: kind.Known{
		ARNs: "sagemaker:notebook-instance", Terraform: "aws_sagemaker_notebook_instance", Stack: "AWS::SageMaker::NotebookInstance",
	},
	List: kind.Each(notebookNames, (*sagemaker.Client).DescribeNotebookInstance,
		func(n types.NotebookInstanceSummary) *sagemaker.DescribeNotebookInstanceInput {
			return &sagemaker.DescribeNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName}
		},
		func(_ types.NotebookInstanceSummary, out *notebook) []notebook { return val.One(out) }),
	Find: kind.Under(notebookNames, func(n notebook) types.NotebookInstanceSummary {
		return types.NotebookInstanceSummary{NotebookInstanceName: n.NotebookInstanceName}
	}),
	Tags: tags,
	Describe: func(d *kind.Draft, n notebook) {
		d.ID, d.ARN, d.Created = val.Str(n.NotebookInstanceName), val.Str(n.NotebookInstanceArn), val.Of(n.CreationTime)
		d.State(string(n.NotebookInstanceStatus), "", "Deleting")
		d.Running = runs(n)
		d.Data = fmt.Sprintf("the notebooks on its %d GiB volume", val.Of(n.VolumeSizeInGB))
		if d.Running {
			d.StopLoses = "whatever is outside /home/ec2-user/SageMaker, and its kernels' state"
		}
		if isChanging(n) {
			d.Unstoppable = "it is starting or being updated; park it once that is over"
		}
		d.Fact("type", string(n.InstanceType))
		suspectIfForgotten(d, n)
	},
	Price: func(n notebook) kind.Cost {
		var cost kind.Cost
		if !isOff(n) {
			cost = machines("Notebk:", string(n.InstanceType), 1)
		}
		return cost.Plus(kind.Charged("Notebk:VolumeUsage.gp2", float64(val.Of(n.VolumeSizeInGB)), priceNotebookGiB))
	},
	Billed: kind.Billed(kind.Hours("Notebk:ml.*", ""), kind.Months("Notebk:VolumeUsage*", "GB")),
	Links: kind.All(
		kind.InNetwork("SubnetId", func(n notebook) kind.Network {
			return kind.Network{Subnets: val.Strs(n.SubnetId), Groups: n.SecurityGroups}
		}),
		kind.RunsUnder("RoleArn", func(n notebook) []string { return val.Strs(n.RoleArn) }),
		kind.EncryptedWith("KmsKeyId", func(n notebook) *string { return n.KmsKeyId }),
	),
	Makes: kind.Makes(`SageMaker Notebook Instance (arn:\S+)`, time.Second),
	Delete: kind.Writes(awaitStart, stopNotebook, awaitStop,
		kind.Do((*sagemaker.Client).DeleteNotebookInstance, func(n notebook) *sagemaker.DeleteNotebookInstanceInput {
			return &sagemaker.DeleteNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName}
		})),
	Park: kind.Switch[notebook]{
		Off: stopNotebook,
		On:  startAgain,
	},
	Mend:  kind.Mend[notebook]{Calls: startAgain},
	Retag: retag,
	Watch: "sagemaker list-notebook-instances --name-contains {id} " +
		"--query NotebookInstances[?NotebookInstanceName=='{id}'].NotebookInstanceName",
})

// forgottenAfter is how long a notebook must have gone without a start, a stop or an edit to look forgotten.
const forgottenAfter = 30 * 24 * time.Hour

// suspectIfForgotten goes by the date of the last change, since a notebook instance has no metrics.
func suspectIfForgotten(d *kind.Draft, n notebook) {
	changed := cmp.Or(n.LastModifiedTime, n.CreationTime)
	if changed == nil || time.Since(*changed) < forgottenAfter {
		return
	}
	span := text.Span(time.Since(*changed))
	if isOff(n) {
		d.Suspect("it has been stopped for "+span, "its volume may hold the only copy of someone's work")
	} else {
		d.Suspect("it has been left running for "+span, "AWS does not say whether anyone works in it")
	}
}

func isOff(n notebook) bool {
	return n.NotebookInstanceStatus == types.NotebookInstanceStatusStopped || n.NotebookInstanceStatus == types.NotebookInstanceStatusFailed
}

func runs(n notebook) bool {
	return !isOff(n) && n.NotebookInstanceStatus != types.NotebookInstanceStatusStopping
}

func isChanging(n notebook) bool {
	return n.NotebookInstanceStatus == types.NotebookInstanceStatusPending || n.NotebookInstanceStatus == types.NotebookInstanceStatusUpdating
}

// A notebook cannot be stopped while it is starting.
var awaitStart = kind.Await(kind.Wait{For: "it to finish starting", Patience: 20 * time.Minute},
	(*sagemaker.Client).DescribeNotebookInstance,
	func(_ *kind.Job, n notebook) *sagemaker.DescribeNotebookInstanceInput {
		return val.When(isChanging(n), sagemaker.DescribeNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName})
	},
	func(n, now *notebook) (bool, error) {
		n.NotebookInstanceStatus = now.NotebookInstanceStatus
		return !isChanging(*n), nil
	})

var stopNotebook = kind.Do((*sagemaker.Client).StopNotebookInstance, func(n notebook) *sagemaker.StopNotebookInstanceInput {
	return val.When(n.NotebookInstanceStatus == types.NotebookInstanceStatusInService,
		sagemaker.StopNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName})
})

// startAgain skips a notebook that was not running before, or that is already running again.
var startAgain = kind.Writes(
	kind.Await(kind.Wait{For: "it to stop", Patience: 20 * time.Minute}, (*sagemaker.Client).DescribeNotebookInstance,
		func(j *kind.Job, n notebook) *sagemaker.DescribeNotebookInstanceInput {
			return val.When(kind.Current[notebook](j).NotebookInstanceStatus == types.NotebookInstanceStatusStopping,
				sagemaker.DescribeNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName})
		},
		func(_, now *notebook) (bool, error) { return isOff(*now), nil }),
	kind.Compared((*sagemaker.Client).StartNotebookInstance, func(was, now notebook) []sagemaker.StartNotebookInstanceInput {
		return val.One(val.When(runs(was) && !runs(now), sagemaker.StartNotebookInstanceInput{NotebookInstanceName: was.NotebookInstanceName}))
	}))

var awaitStop = kind.Await(
	kind.Wait{For: "it to stop", Patience: 20 * time.Minute, Script: "sagemaker list-notebook-instances --status-equals Stopping " +
		"--query NotebookInstances[?NotebookInstanceName=='{NotebookInstanceName}'].NotebookInstanceName"},
	(*sagemaker.Client).DescribeNotebookInstance,
	func(_ *kind.Job, n notebook) *sagemaker.DescribeNotebookInstanceInput {
		return val.When(!isOff(n), sagemaker.DescribeNotebookInstanceInput{NotebookInstanceName: n.NotebookInstanceName})
	},
	func(_, now *notebook) (bool, error) { return isOff(*now), nil })
