package ec2

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go/middleware"
	"github.com/aws/smithy-go/transport/http"
)

// datedHosts lets the SDK read DescribeHosts from a custom endpoint. moto gives a host's allocation time in seconds since 1970,
// where AWS gives a date, and the SDK would refuse the whole reply.
func datedHosts(o *ec2.Options) {
	if o.BaseEndpoint == nil {
		return
	}
	o.APIOptions = append(slices.Clip(o.APIOptions), func(stack *middleware.Stack) error {
		if stack.ID() != "DescribeHosts" {
			return nil
		}
		return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("DatedHosts", secondsToDates), middleware.After)
	})
}

var allocatedInSeconds = regexp.MustCompile(`<allocationTime>(\d+)(?:\.\d+)?<`)

func secondsToDates(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (
	middleware.DeserializeOutput, middleware.Metadata, error,
) {
	out, metadata, err := next.HandleDeserialize(ctx, in)
	reply, isHTTP := out.RawResponse.(*http.Response)
	if err != nil || !isHTTP {
		return out, metadata, err
	}
	body, err := io.ReadAll(reply.Body)
	_ = reply.Body.Close() // it has been read to its end
	body = allocatedInSeconds.ReplaceAllFunc(body, func(element []byte) []byte {
		seconds, _ := strconv.ParseInt(string(allocatedInSeconds.FindSubmatch(element)[1]), 10, 64) // the pattern admits only digits
		return fmt.Appendf(nil, "<allocationTime>%s<", time.Unix(seconds, 0).UTC().Format(time.RFC3339))
	})
	reply.Body, reply.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return out, metadata, err
}
