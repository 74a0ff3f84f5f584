moto: true
replies:
  - ListEndpoints:
      EndpointPropertiesList:
        - EndpointArn: arn:aws:comprehend:us-east-1:123456789012:document-classifier-endpoint/ticket-triage
          ModelArn: arn:aws:comprehend:us-east-1:123456789012:document-classifier/tickets
          Status: IN_SERVICE
          CurrentInferenceUnits: 2
          DesiredInferenceUnits: 2
          DataAccessRoleArn: arn:aws:iam::123456789012:role/app
