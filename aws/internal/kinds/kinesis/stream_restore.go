package kinesis

import (
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/kinesis/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

var readPolicy = kind.Get((*kinesis.Client).GetResourcePolicy,
	func(s stream) *kinesis.GetResourcePolicyInput {
		return val.When(s.StreamARN != nil, kinesis.GetResourcePolicyInput{ResourceARN: s.StreamARN})
	},
	func(s *stream, out *kinesis.GetResourcePolicyOutput) {
		document := val.Str(out.Policy)
		s.Policy = val.When(document != "" && document != "{}", document) // Kinesis returns an empty policy when there is none
	})

func policyInput(s stream, document *string) *kinesis.PutResourcePolicyInput {
	return &kinesis.PutResourcePolicyInput{ResourceARN: s.StreamARN, Policy: document}
}

// CreateStream takes no policy, so the policy is put first, while the stream is still empty.
var putPolicy = kind.OrShut(
	kind.PutPolicy((*kinesis.Client).PutResourcePolicy, func(s stream) *string { return s.Policy }, policyInput),
	kind.Do((*kinesis.Client).PutResourcePolicy, func(s stream) *kinesis.PutResourcePolicyInput {
		shut := policy.Shut([]string{"kinesis:GetRecords", "kinesis:PutRecord", "kinesis:PutRecords"}, val.Str(s.StreamARN))
		return val.When(len(policy.Denies(s.Policy)) > 0, *policyInput(s, shut))
	}))

var restoreStream = kind.Restore[stream]{
	Needs: kind.Minor("any resource policy", readPolicy),
	Calls: kind.Writes(
		kind.Do((*kinesis.Client).CreateStream, func(s stream) *kinesis.CreateStreamInput {
			return &kinesis.CreateStreamInput{StreamName: s.StreamName, StreamModeDetails: s.StreamModeDetails,
				ShardCount: val.When(!onDemand(s), val.Of(s.OpenShardCount)), MaxRecordSizeInKiB: s.MaxRecordSizeInKiB,
				RecordDistributionStrategy: s.RecordDistributionStrategy, WarmThroughputMiBps: s.warmThroughput()}
		}),
		active,
		putPolicy,
		kind.Do((*kinesis.Client).StartStreamEncryption, func(s stream) *kinesis.StartStreamEncryptionInput {
			return val.When(s.EncryptionType == types.EncryptionTypeKms,
				kinesis.StartStreamEncryptionInput{StreamName: s.StreamName, EncryptionType: s.EncryptionType, KeyId: s.KeyId})
		}),
		active,
		kind.Do((*kinesis.Client).IncreaseStreamRetentionPeriod, func(s stream) *kinesis.IncreaseStreamRetentionPeriodInput {
			return val.When(val.Of(s.RetentionPeriodHours) > usualRetention,
				kinesis.IncreaseStreamRetentionPeriodInput{StreamName: s.StreamName, RetentionPeriodHours: s.RetentionPeriodHours})
		}),
		active,
		kind.Do((*kinesis.Client).EnableEnhancedMonitoring, func(s stream) *kinesis.EnableEnhancedMonitoringInput {
			metrics := val.Flat(s.EnhancedMonitoring, func(m types.EnhancedMetrics) []types.MetricsName { return m.ShardLevelMetrics })
			return val.When(len(metrics) > 0, kinesis.EnableEnhancedMonitoringInput{StreamName: s.StreamName, ShardLevelMetrics: metrics})
		}),
		active),
}

func (s stream) warmThroughput() *int32 {
	target := val.Of(val.Of(s.WarmThroughput).TargetMiBps)
	return val.When(target > 0, target)
}
