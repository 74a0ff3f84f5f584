package aws

import "context"

// FetchKeys asks for an account's credentials, as signing a request does. The simulator signs nothing.
func (s *Session) FetchKeys(ctx context.Context, id string) error {
	a, err := s.account(ctx, id)
	if err == nil {
		_, err = a.Config.Credentials.Retrieve(ctx)
	}
	return err
}
