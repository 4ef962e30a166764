from evals.agreement import is_rated
from evals.models import ReleaseRecord, Signature


def outstanding(release: ReleaseRecord) -> list[str]:
    """What still stands between this record and a release; nothing once it is approved."""
    run, signed = release.run, {signature.role: signature for signature in release.signatures.all()}
    reasons = []
    if not (run.passed and run.complete):
        reasons.append("评测没有在全部案例上通过门槛")
    if not is_rated(run.agreements()):
        reasons.append("盲评未完成，或一致性不足")
    if missing := [label for role, label in Signature.Role.choices if role not in signed]:
        reasons.append(f"还缺签字：{'、'.join(missing)}")
    return reasons + [
        f"{each}（{each.blockers}）" for each in signed.values() if each.decision != Signature.Decision.APPROVE
    ]
