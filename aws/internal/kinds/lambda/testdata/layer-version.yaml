moto: true
replies:
  - ListLayers: {Layers: [{LayerName: app-layer}]}
  - ListLayerVersions:
      LayerVersions: [{LayerVersionArn: "arn:aws:lambda:us-east-1:123456789012:layer:app-layer:1", Version: 1}]
