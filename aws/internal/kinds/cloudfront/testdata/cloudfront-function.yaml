replies:
  - ListFunctions:
      FunctionList: {Items: [{Name: rewrite, FunctionMetadata: {FunctionARN: "arn:aws:cloudfront::123456789012:function/rewrite"}}]}
