moto: true
delete:
  DeleteLayerVersion:
    by: [LayerName, Version]
    why: the call takes its name and its number, and no ARN
replies:
  - ListLayers: {Layers: [{LayerName: app-layer}]}
  - ListLayerVersions:
      LayerVersions: [{LayerVersionArn: "arn:aws:lambda:us-east-1:123456789012:layer:app-layer:1", Version: 1}]
    when: '"app-layer"'
