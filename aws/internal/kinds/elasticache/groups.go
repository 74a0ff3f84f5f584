package elasticache

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

type subnetGroup = types.CacheSubnetGroup

var subnetGroups = kind.List[subnetGroup]((*elasticache.Client).DescribeCacheSubnetGroups,
	&elasticache.DescribeCacheSubnetGroupsInput{MaxRecords: page})

func subnetsOf(g subnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.SubnetIdentifier), Zone: val.Str(val.Of(s.SubnetAvailabilityZone).Name)}
	})
}

var _ = kind.Register(kind.Spec[subnetGroup]{
	Kind: datastore.SubnetGroupKind("cache-subnet-group", "cache subnet group"),
	Known: kind.Known{ARNs: "elasticache:subnetgroup", Terraform: "aws_elasticache_subnet_group", Stack: "AWS::ElastiCache::SubnetGroup",
		Words: "elasticachesubnetgroup"},
	List: subnetGroups,
	Tags: tags,
	Describe: func(d *kind.Draft, g subnetGroup) {
		d.ARN = val.Str(g.ARN)
		datastore.DescribeSubnetGroup(d, g.CacheSubnetGroupName, g.VpcId)
	},
	Price: kind.Free[subnetGroup],
	Links: datastore.SubnetGroupLinks(func(g subnetGroup) *string { return g.VpcId }, subnetsOf),
	Delete: kind.Do((*elasticache.Client).DeleteCacheSubnetGroup, func(g subnetGroup) *elasticache.DeleteCacheSubnetGroupInput {
		return &elasticache.DeleteCacheSubnetGroupInput{CacheSubnetGroupName: g.CacheSubnetGroupName}
	}),
	Restore: kind.Restore[subnetGroup]{Calls: kind.Make((*elasticache.Client).CreateCacheSubnetGroup,
		func(_ *kind.Job, g subnetGroup) *elasticache.CreateCacheSubnetGroupInput {
			return &elasticache.CreateCacheSubnetGroupInput{CacheSubnetGroupName: g.CacheSubnetGroupName,
				CacheSubnetGroupDescription: new(val.Str(g.CacheSubnetGroupDescription)), SubnetIds: datastore.IDs(subnetsOf(g))}
		}, nil)},
	Retag: retag,
})

// parametersAtOnce is the most parameters that one call may change.
const parametersAtOnce = 20

type setting struct{ Name, Value *string }

type parameterGroup struct {
	types.CacheParameterGroup
	Settings []setting // the parameters that differ from the family's defaults
}

var _ = kind.Register(kind.Spec[parameterGroup]{
	Kind: datastore.SettingsKind("cache-parameter-group", "cache parameter group"),
	Known: kind.Known{ARNs: "elasticache:parametergroup", Terraform: "aws_elasticache_parameter_group",
		Stack: "AWS::ElastiCache::ParameterGroup", Words: "elasticacheparametergroup"},
	List: kind.ListWrapped[parameterGroup](
		(*elasticache.Client).DescribeCacheParameterGroups, &elasticache.DescribeCacheParameterGroupsInput{MaxRecords: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, g parameterGroup) {
		datastore.DescribeSettings(d, g.CacheParameterGroupName, g.ARN)
		d.Fact("engine", val.Str(g.CacheParameterGroupFamily))
		if val.Of(g.IsGlobal) {
			d.Doubt("a global datastore made it, and may need it")
		}
	},
	Price: kind.Free[parameterGroup],
	Links: kind.NoLinks[parameterGroup](),
	Delete: kind.Do((*elasticache.Client).DeleteCacheParameterGroup, func(g parameterGroup) *elasticache.DeleteCacheParameterGroupInput {
		return &elasticache.DeleteCacheParameterGroupInput{CacheParameterGroupName: g.CacheParameterGroupName}
	}),
	Restore: kind.Restore[parameterGroup]{
		Needs: kind.Get((*elasticache.Client).DescribeCacheParameters,
			func(g parameterGroup) *elasticache.DescribeCacheParametersInput {
				return &elasticache.DescribeCacheParametersInput{CacheParameterGroupName: g.CacheParameterGroupName, Source: new("user")}
			},
			func(g *parameterGroup, out *elasticache.DescribeCacheParametersOutput) {
				for _, p := range out.Parameters {
					g.Settings = append(g.Settings, setting{p.ParameterName, p.ParameterValue})
				}
			}),
		Calls: kind.Writes(
			kind.Make((*elasticache.Client).CreateCacheParameterGroup,
				func(_ *kind.Job, g parameterGroup) *elasticache.CreateCacheParameterGroupInput {
					return &elasticache.CreateCacheParameterGroupInput{CacheParameterGroupName: g.CacheParameterGroupName,
						CacheParameterGroupFamily: g.CacheParameterGroupFamily, Description: new(val.Str(g.Description))}
				}, nil),
			kind.DoEach((*elasticache.Client).ModifyCacheParameterGroup, setParameters)),
	},
	Retag: retag,
})

func setParameters(g parameterGroup) (calls []elasticache.ModifyCacheParameterGroupInput) {
	for batch := range slices.Chunk(g.Settings, parametersAtOnce) {
		values := val.Map(batch, func(s setting) types.ParameterNameValue {
			return types.ParameterNameValue{ParameterName: s.Name, ParameterValue: s.Value}
		})
		calls = append(calls, elasticache.ModifyCacheParameterGroupInput{
			CacheParameterGroupName: g.CacheParameterGroupName, ParameterNameValues: values,
		})
	}
	return calls
}
