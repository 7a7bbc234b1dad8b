; From the mesh to the screen: rotation about three axes, then perspective.
;
; The eye is at z = +400 and looks at the origin, so a larger z is nearer.
; Coordinates, columns and rows all count in steps of 1 / UNIT.

%ifndef VIEW_INC
%define VIEW_INC

%include "lib/clamp.inc"
%include "lib/mesh.inc"
%include "lib/place.inc"
%include "lib/sine.inc"
%include "lib/vga.inc"

EYE_DISTANCE            equ 400
FOCAL_LENGTH            equ 256         ; at this distance a unit is a pixel

; A sine split so that IMUL can take each half: high * 65,536 + low, both signed.
struc factor
        .low:           resw 1
        .high:          resw 1
endstruc

        section .text

; turn_one_degree: advances the angle that all three axes share.
; The original has its sine and cosine tables swapped, so it turns by 90 degrees
; less the angle. That is its motion, and we keep it.
;   Clobbers: AX, BX, CX, DX, DI
turn_one_degree:
        inc     word [angle]
        cmp     word [angle], 360
        jb      .in_range
        mov     word [angle], 0
.in_range:
        mov     di, first_row           ; cosine, -sine
        xor     ax, ax
        call    store_factor
        mov     ax, 270
        call    store_factor
        mov     ax, 90                  ; the second row: sine, cosine
        call    store_factor
        xor     ax, ax
        call    store_factor
        ret

; store_factor: stores the sine of the angle plus a phase.
;   In:       AX = the phase in degrees, DI = the factor to fill
;   Out:      DI = the factor after it
;   Clobbers: AX, BX, CX, DX
store_factor:
        add     ax, [angle]
        call    sine
        mov     [di + factor.low], ax
        shl     ax, 1                   ; a low half that reads as negative is
        adc     dx, 0                   ; 65,536 short
        mov     [di + factor.high], dx
        add     di, factor_size
        ret

; project_mesh: sets the column, row and nearness of every vertex.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
project_mesh:
        mov     ax, [vertices]
.next:
        mov     es, ax
        mov     ax, [es:vertex.x]
        mov     bx, [es:vertex.y]
        mov     cx, [es:vertex.z]
        call    rotate_point
        mov     [es:vertex.nearness], cx

        mov     bp, EYE_DISTANCE * UNIT
        sub     bp, cx
        mov     cx, SCREEN_WIDTH / 2 * UNIT
        call    project
        mov     [es:vertex.column], ax
        mov     ax, bx
        mov     cx, SCREEN_HEIGHT / 2 * UNIT
        call    project
        mov     [es:vertex.row], ax

        mov     ax, es
        inc     ax
        cmp     ax, [vertices_end]
        jb      .next
        ret

; project: middle - coordinate * FOCAL_LENGTH / distance, rounded. A placed mesh
; stays within 86 pixels of the middle, so the result is never negative.
;   In:       AX = x or y, CX = the screen's middle, BP = distance from the eye
;   Out:      AX = the column or row
;   Clobbers: DX, SI, DI
project:
        mov     dx, FOCAL_LENGTH * UNIT
        imul    dx
        mov     si, ax
        mov     di, dx
        mov     ax, cx
        mul     bp
        sub     ax, si
        sbb     dx, di
        mov     si, bp                  ; adding half the divisor rounds
        shr     si, 1
        add     ax, si
        adc     dx, 0
        div     bp
        ret

; nearness_as_byte: a nearness in whole units, counted from the back.
;   In:       AX = the nearness
;   Out:      AX = 0 for the farthest to 255 for the nearest
;   Clobbers: CL
nearness_as_byte:
        mov     cl, FRACTION_BITS
        sar     ax, cl
        add     ax, 128
        at_least ax, 0                  ; rounding may take it just past an end
        at_most ax, 255
        ret

; rotate_point: turns a point about the x axis, then y, then z.
;   In, out:  AX = x, BX = y, CX = z
;   Clobbers: DX, SI, DI, BP
rotate_point:
        push    ax
        mov     si, bx
        mov     di, cx
        call    rotate_pair             ; y and z
        mov     ax, si
        pop     si
        push    ax
        call    rotate_pair             ; x and z
        mov     ax, di
        pop     di
        push    ax
        call    rotate_pair             ; x and y
        mov     ax, si
        mov     bx, di
        pop     cx
        ret

; rotate_pair: turns a point in a plane.
;       a' = a * cosine - b * sine
;       b' = a * sine + b * cosine
;   In, out:  SI = a, DI = b
;   Clobbers: AX, BX, CX, DX, BP
rotate_pair:
        mov     bx, first_row
        call    weigh_pair
        push    ax
        mov     bx, second_row
        call    weigh_pair
        mov     di, ax
        pop     si
        ret

; weigh_pair: a * first factor + b * second factor, summed in 48 bits and then
; rounded, halves away from zero.
;   In:       SI = a, DI = b, BX = the two factors
;   Out:      AX = the sum
;   Clobbers: CX, DX, BP
weigh_pair:
        mov     ax, [bx + factor.low]
        imul    si
        mov     cx, ax
        mov     bp, dx
        mov     ax, [bx + factor_size + factor.low]
        imul    di
        add     ax, cx
        adc     dx, bp
        push    ax                      ; the lowest word
        mov     ax, dx
        cwd
        mov     cx, ax                  ; BP:CX = the two above it
        mov     bp, dx

        mov     ax, [bx + factor.high]
        imul    si
        add     cx, ax
        adc     bp, dx
        mov     ax, [bx + factor_size + factor.high]
        imul    di
        add     cx, ax
        adc     bp, dx

        ; Adding a half and dropping the fraction takes -2.5 up to -2. One bit
        ; less for a negative sum takes it to -3.
        mov     ax, bp
        cwd                             ; DX = -1 if negative, else 0
        pop     ax
        add     ax, dx
        adc     cx, dx
        adc     bp, dx
        add     cx, 1 << (SINE_BITS - 1 - 16)
        adc     bp, 0
%rep 32 - SINE_BITS
        shl     cx, 1
        rcl     bp, 1
%endrep
        mov     ax, bp
        ret

        section .data

angle:          dw 0

        section .bss

first_row:      resb 2 * factor_size
second_row:     resb 2 * factor_size

%endif
