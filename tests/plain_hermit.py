"""HermiT as it comes, as an oracle: functional syntax in, each class's superclasses out.

It shares nothing with omkg's reasoning but the way to start Java, and runs as a process of its own.
"""

import json
import subprocess
import sys
from contextlib import contextmanager


class Refused(Exception):
    """The ontology is outside OWL 2 DL."""


@contextmanager
def plain_hermit():
    """Gives a function from an ontology to {entity: all that is above it}, or to None if it has no model."""
    command = [sys.executable, __file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def classify(text, properties=False):
            print(json.dumps([text, properties]), file=process.stdin, flush=True)
            above = json.loads(process.stdout.readline())
            if isinstance(above, str):
                raise Refused(above)
            return above and {name: set(names) for name, names in above.items()}

        yield classify


def serve():
    import jpype

    from omkg.reasoning.hermit.session import java, start_java

    start_java(512)
    for line in sys.stdin:
        text, properties = json.loads(line)
        manager = java("owlapi.apibinding.OWLManager").createOWLOntologyManager()
        ontology = manager.createOntology()
        parser = jpype.JClass("org.coode.owlapi.functionalparser.OWLFunctionalSyntaxOWLParser")
        parser().parse(java("owlapi.io.StringDocumentSource")(text), ontology)
        try:
            reasoner = java("HermiT.Reasoner")(ontology)
        except java("java.lang.IllegalArgumentException") as error:
            print(json.dumps(str(error)), flush=True)
            continue
        print(
            json.dumps(closure(reasoner, ontology, properties) if reasoner.isConsistent() else None),
            flush=True,
        )
        reasoner.dispose()


def closure(reasoner, ontology, properties):
    def names(*groups):
        return [str(each.getIRI()) for group in groups for each in group if not each.isAnonymous()]

    classes = list(ontology.getClassesInSignature())
    above = {
        str(each.getIRI()): names(
            reasoner.getSuperClasses(each, False).getFlattened(), reasoner.getEquivalentClasses(each)
        )
        for each in classes
    }
    factory = reasoner.getDataFactory()
    for roles, axiom in (
        (list(ontology.getObjectPropertiesInSignature()), factory.getOWLSubObjectPropertyOfAxiom),
        (list(ontology.getDataPropertiesInSignature()), factory.getOWLSubDataPropertyOfAxiom),
    ):
        for role in roles if properties else ():
            above[str(role.getIRI())] = names(
                other for other in roles if reasoner.isEntailed(axiom(role, other))
            )
    return above


if __name__ == "__main__":
    serve()
