delete:
  DeleteEndpointGroup:
    by: [EndpointGroupArn]
    why: its endpoint groups must go first
  DeleteListener:
    by: [ListenerArn]
    why: its listeners must go first
replies:
  - ListAccelerators:
      Accelerators: [{AcceleratorArn: "arn:aws:globalaccelerator::123456789012:accelerator/1", Name: front, Enabled: true}]
  - ListListeners: {Listeners: [{ListenerArn: "arn:aws:globalaccelerator::123456789012:accelerator/1/listener/1"}]}
  - ListEndpointGroups:
      EndpointGroups:
        - EndpointGroupArn: arn:aws:globalaccelerator::123456789012:accelerator/1/listener/1/endpoint-group/1
          EndpointGroupRegion: us-east-1
          EndpointDescriptions: [{EndpointId: "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/app/1"}]
  - DescribeAccelerator: {Accelerator: {Status: DEPLOYED}}
  - DescribeAcceleratorAttributes: {AcceleratorAttributes: {FlowLogsEnabled: true, FlowLogsS3Bucket: app-bucket}}
